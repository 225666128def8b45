import type { Comparison } from "../api/types";
import { NodeLink } from "../fleet/NodeLinks";
import { Age } from "../live/Age";
import { Unknown } from "../ui/Unknown";

export function SideBySide({ comparison: { nodes, traits } }: { comparison: Comparison }) {
  return (
    <div class="containers listing traits side-by-side">
      <table>
        <thead>
          <tr>
            <td />
            {nodes.map(({ name, simulated, observed_at }, index) => (
              <th key={index}>
                <NodeLink node={name} simulated={simulated} />{" "}
                <span class="unbroken">
                  · seen <Age since={Date.parse(observed_at)} /> ago
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {traits.map(({ name, values, differs }) => (
            <tr key={name} data-differs={differs ?? undefined}>
              <th scope="row">
                {name} {differs && <span class="badge">differs</span>}
              </th>
              {values.map((value, index) => (
                <td key={index}>{value ?? <Unknown />}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
