import "../ui/figures.css";

import type { Advice, ContainerFit, NodeFit } from "../api/planning";
import type { NodeMap } from "../api/types";
import { NodeLink } from "../fleet/NodeLinks";
import { Link } from "../routing/Link";
import { podUrl } from "../routing/routes";
import { FitLegend, FitMap } from "./FitMap";

interface Props {
  advice: Advice;
  map: NodeMap | null | undefined;
  nodes: NodeFit[];
}

export function MoveAdvice({ advice: { node, message, moves, containers }, map, nodes }: Props) {
  const isSimulated = (name: string) => nodes.some((node) => node.name === name && node.simulated);
  return (
    <section class="card fit-summary" aria-label="What to move">
      <h2>What to move</h2>
      <p>{message}</p>
      {moves.length > 0 && (
        <>
          <table class="figures stacked">
            <thead>
              <tr>
                <th>Pod</th>
                <th>Frees</th>
                <th>Would fit on</th>
                <th>With</th>
              </tr>
            </thead>
            <tbody>
              {moves.map((move) => (
                <tr key={`${move.namespace}/${move.pod}`}>
                  <td>
                    <Link href={podUrl(move.namespace, move.pod, { node })}>{`${move.namespace}/${move.pod}`}</Link>
                  </td>
                  <td data-heading="Frees">{move.cpus || "its request"}</td>
                  <td data-heading="Would fit on">
                    <NodeLink node={move.to} simulated={isSimulated(move.to)} />
                  </td>
                  <td data-heading="With">{grants(move.containers)}</td>
                </tr>
              ))}
            </tbody>
          </table>
          {map && (
            <>
              <FitLegend names={containers.map(({ name, cpus }) => (cpus ? name : null))} hasMixed={map.mixed !== ""} />
              <FitMap map={map} containers={containers} />
            </>
          )}
          <p class="muted">
            The new pod would get {grants(containers)}, if it starts before the others are recreated. This is advice
            only: nothing is moved, and disruption budgets are not considered.
          </p>
        </>
      )}
    </section>
  );
}

function grants(containers: ContainerFit[]): string {
  return (
    containers.flatMap(({ name, cpus }) => (cpus ? [`CPUs ${cpus} for ${name}`] : [])).join(", ") || "the shared pool"
  );
}
