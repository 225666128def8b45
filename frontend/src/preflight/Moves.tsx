import type { Move } from "../api/types";
import { CpuList } from "../node/containers/CpuList";
import { PodLink } from "../pod/PodLink";
import { Some } from "../ui/Some";

/** The pinned containers first. */
export function Moves({ node, moves }: { node: string; moves: Move[] }) {
  return (
    <div class="containers listing moves">
      <table class="stacked">
        <thead>
          <tr>
            <th>Container</th>
            <th>Runs on</th>
            <th>Would move to</th>
            <th>Onto the CPUs of</th>
          </tr>
        </thead>
        <tbody>
          {moves
            .toSorted((a, b) => Number(b.exclusive) - Number(a.exclusive))
            .map(({ subject, exclusive, enforced, after_reload, lands_on }) => (
              <tr key={subject} data-subject={subject}>
                <th scope="row">
                  <PodLink subject={subject} node={node} /> {exclusive && <span class="badge">pinned</span>}
                </th>
                <td data-heading="Runs on">
                  <CpuList cpus={enforced} />
                </td>
                <td data-heading="Would move to">
                  <CpuList cpus={after_reload} />
                </td>
                <td data-heading="Onto CPUs of">
                  <Some items={lands_on} most={2}>
                    {(owner) => <PodLink subject={owner} node={node} />}
                  </Some>
                </td>
              </tr>
            ))}
        </tbody>
      </table>
    </div>
  );
}
