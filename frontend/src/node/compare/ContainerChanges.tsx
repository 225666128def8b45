import { useMemo } from "preact/hooks";

import type { Container, TrackedNode } from "../../api/types";
import { unionOf } from "../../cpus/cpuset";
import { Swatch } from "../../cpus/Legend";
import { allowedCpus } from "../containers/agreement";
import { CpuList } from "../containers/CpuList";
import type { Lit } from "../focus";
import { PodLink } from "../../pod/PodLink";
import { ownerLetter, type Owners, ownerTone } from "../owners";
import { type ContainerChange, containerChanges, poolChanges } from "./difference";

interface Props {
  before: TrackedNode;
  after: TrackedNode;
  owners: Owners;
  onPoint: (lit: Lit | null) => void;
}

export function ContainerChanges({ before, after, owners, onPoint }: Props) {
  const rows = useMemo(() => containerChanges(before, after), [before, after]);
  const pools = poolChanges(before, after);
  if (rows.length + pools.length === 0)
    return <p class="card">The containers and their CPUs are the same at both moments.</p>;
  return (
    <div class="card containers">
      <table class="stacked" aria-label="Containers that differ" onMouseLeave={() => onPoint(null)}>
        <thead>
          <tr>
            <th>Container</th>
            <th>Change</th>
            <th>Before</th>
            <th>After</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => {
            const slot = row.before?.exclusive || row.after?.exclusive ? owners.get(row.subject) : undefined;
            return (
              <tr key={row.key} onMouseEnter={() => onPoint(litBy(row))}>
                <th scope="row">
                  <span class="subject">
                    {slot === undefined ? (
                      <Swatch tone="shared" />
                    ) : (
                      <Swatch tone={ownerTone(slot)}>{ownerLetter(slot)}</Swatch>
                    )}
                    <PodLink subject={row.subject} />
                  </span>
                </th>
                <td data-heading="Change">{row.change}</td>
                <Sets heading="Before" container={row.before} />
                <Sets heading="After" container={row.after} />
              </tr>
            );
          })}
          {pools.map(({ name, sets }) => (
            <tr key={name} onMouseEnter={() => onPoint(null)}>
              <th scope="row" class="muted">
                {name}
              </th>
              <td data-heading="Change">changed</td>
              {sets.map((cpus, index) => (
                <td key={index} data-heading={index ? "After" : "Before"}>
                  <CpuList cpus={cpus} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Sets({ heading, container }: { heading: string; container: Container | undefined }) {
  if (!container)
    return (
      <td class="muted" data-heading={heading}>
        —
      </td>
    );
  const { exclusive, declared, enforced, running } = container;
  return (
    <td data-heading={heading}>
      {exclusive === false ? <span class="muted">shared</span> : <CpuList cpus={declared} />}
      {running === false && <p class="muted">not running</p>}
      {running !== false && enforced !== declared && (
        <p>
          <span class="muted">enforced</span> <CpuList cpus={enforced} />
        </p>
      )}
    </td>
  );
}

function litBy({ subject, before, after }: ContainerChange): Lit {
  const sets = [before, after].flatMap((container) => (container ? [container.declared, allowedCpus(container)] : []));
  return { cpus: unionOf(sets), subjects: new Set([subject]) };
}
