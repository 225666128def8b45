import type { FitAnswer, NodeFit } from "../api/planning";
import type { NodeMap } from "../api/types";
import { NodeLink } from "../fleet/NodeLinks";
import { formatNumber, plural } from "../ui/format";
import { Some } from "../ui/Some";
import { FitLegend, FitMap } from "./FitMap";
import { MoveAdvice } from "./MoveAdvice";
import { headline, isPredicted, type Outcome, outcomeOf, pinnedNodes } from "./outcomes";

const LISTS: [Outcome, string][] = [
  ["refused", "Would not be admitted"],
  ["unpinned", "Would run without exclusive CPUs"],
  ["unknown", "Cannot be known"],
];

interface Props {
  answer: FitAnswer;
  maps: ReadonlyMap<string, NodeMap | null>;
}

export function FitResults({ answer, maps }: Props) {
  const { pod, nodes, advice } = answer;
  const having = (outcome: Outcome) => nodes.filter((node) => outcomeOf(node) === outcome);
  const pinned = pinnedNodes(nodes);
  const hasMixed = pinned.some(({ name }) => maps.get(name)?.mixed);
  const unchecked = [...new Set(nodes.flatMap((node) => node.unchecked))];
  return (
    <>
      <section class="card fit-summary" aria-label="Answer">
        <h2>
          {pod.workload && <span class="muted">{pod.workload} · </span>}
          {headline(answer)}
        </h2>
        {pod.containers.map(
          ({ name, why_shared }) =>
            why_shared && (
              <p key={name} class="notice">
                The kubelet would not pin <b>{name}</b>. {why_shared}
              </p>
            ),
        )}
        {unchecked.length > 0 && <p class="muted">Not considered, on some or all nodes: {unchecked.join(", ")}.</p>}
      </section>
      {advice && <MoveAdvice advice={advice} map={maps.get(advice.node ?? "")} nodes={nodes} />}
      {pinned.length > 0 && (
        <section class="card" aria-label="Would be pinned">
          <div class="toolbar">
            <h2>Would be pinned · {formatNumber(pinned.length)}</h2>
            <FitLegend
              names={pod.containers.map(({ name, why_shared }) => (why_shared ? null : name))}
              hasMixed={hasMixed}
            />
          </div>
          <Some items={pinned} most={12} class="fit-tiles">
            {(node) => <Placed node={node} map={maps.get(node.name)} />}
          </Some>
        </section>
      )}
      {LISTS.map(([outcome, title]) => (
        <Others key={outcome} title={title} nodes={having(outcome)} />
      ))}
    </>
  );
}

function Placed({ node, map }: { node: NodeFit; map: NodeMap | null | undefined }) {
  return (
    <div data-fit={node.name}>
      <p class="fit-tile-head">
        <NodeLink node={node.name} simulated={node.simulated} />
        {node.replicas !== null && <span class="muted">room for {plural(node.replicas, "replica")}</span>}
      </p>
      {map && isPredicted(node) && <FitMap map={map} containers={node.containers} />}
      <p>{node.message}</p>
    </div>
  );
}

function Others({ title, nodes }: { title: string; nodes: NodeFit[] }) {
  if (nodes.length === 0) return null;
  return (
    <section class="card" aria-label={title}>
      <h2>
        {title} · {formatNumber(nodes.length)}
      </h2>
      <Some items={nodes} most={8} class="fit-rows">
        {(node) => (
          <>
            <NodeLink node={node.name} simulated={node.simulated} />
            <p data-fit={node.name}>
              {node.reason && <code>{node.reason}</code>} {node.message}
            </p>
          </>
        )}
      </Some>
    </section>
  );
}
