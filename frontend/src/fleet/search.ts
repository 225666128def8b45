import type { NodeSummary } from "../api/types";
import { severityRank } from "../findings/findings";
import { compareNames } from "../ui/format";
import { isBlank } from "./attention";

export interface Match {
  node: NodeSummary;
  /** The pod that made the node match, if it took one. */
  pod: string | null;
}

/** Worst first, then those without data, then by name, so that healthy nodes keep their places. */
export function orderNodes(nodes: Iterable<NodeSummary>): NodeSummary[] {
  return [...nodes].sort(
    (a, b) =>
      severityRank(b.severity) - severityRank(a.severity) ||
      Number(isBlank(b)) - Number(isBlank(a)) ||
      compareNames(a.name, b.name),
  );
}

/** Every word must be found in the node's name, in a finding's code or in a "namespace/pod". */
export function searchNodes(nodes: NodeSummary[], query: string): Match[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return nodes.flatMap((node): Match[] => {
    const rest = words.filter((word) => !has(node.name, word) && !node.findings.some(({ code }) => has(code, word)));
    if (rest.length === 0) return [{ node, pod: null }];
    if (!rest.every((word) => node.pods.some((pod) => has(pod, word)))) return [];
    return [{ node, pod: node.pods.find((pod) => rest.every((word) => has(pod, word))) ?? null }];
  });
}

function has(text: string, word: string): boolean {
  return text.toLowerCase().includes(word);
}
