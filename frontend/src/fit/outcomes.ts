import type { FitAnswer, NodeFit } from "../api/planning";
import { formatNumber, plural } from "../ui/format";

export type Outcome = "pinned" | "unpinned" | "unknown" | "refused";

export function outcomeOf({ fits, pinned }: NodeFit): Outcome {
  if (fits === null) return "unknown";
  return fits ? (pinned ? "pinned" : "unpinned") : "refused";
}

/** Whether its very CPUs are known, and not only that there are enough. */
export function isPredicted({ basis }: NodeFit): boolean {
  return basis === "allocator";
}

/** As they are listed: first those whose CPUs can be drawn. */
export function pinnedNodes(nodes: NodeFit[]): NodeFit[] {
  return nodes
    .filter((node) => outcomeOf(node) === "pinned")
    .sort((a, b) => Number(isPredicted(b)) - Number(isPredicted(a)));
}

/** The whole answer in a sentence. Where the pod is pinned anywhere, only those nodes count. */
export function headline({ nodes, pod }: Pick<FitAnswer, "nodes" | "pod">): string {
  const having = (outcome: Outcome) => nodes.filter((node) => outcomeOf(node) === outcome);
  const pinned = having("pinned");
  const unknown = having("unknown").length;
  const doubt = unknown ? ` For ${plural(unknown, "node")} it cannot be known.` : "";
  if (nodes.length === 0) return "There is no node to ask.";
  if (pinned.length === 0) {
    const running = having("unpinned").length;
    const verdict = unknown ? "No node is known to" : "No node would";
    if (running) return `${verdict} pin it. It would run without exclusive CPUs on ${plural(running, "node")}.${doubt}`;
    return `${verdict} admit it.${doubt}`;
  }
  const room = pinned.reduce((sum, node) => sum + (node.replicas ?? 0), 0);
  const lack =
    pod.wanted_replicas !== null && pod.wanted_replicas > room
      ? `, of the ${formatNumber(pod.wanted_replicas)} wanted`
      : "";
  const where = `${formatNumber(pinned.length)} of ${plural(nodes.length, "node")}`;
  return `It would be pinned on ${where}, with room for ${plural(room, "replica")}${lack}.${doubt}`;
}
