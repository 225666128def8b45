import type { NodeSummary } from "../api/types";
import { alarmRank } from "../findings/findings";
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
      alarmRank(b.severity) - alarmRank(a.severity) ||
      Number(isBlank(b)) - Number(isBlank(a)) ||
      compareNames(a.name, b.name),
  );
}

/** Every word must be found in the node's name, a finding's code, a manager's name, a label or a "namespace/pod". */
export function searchNodes(nodes: NodeSummary[], query: string): Match[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return nodes.flatMap((node): Match[] => {
    const rest = words.filter((word) => !describes(node, word));
    if (rest.length === 0) return [{ node, pod: null }];
    if (!rest.every((word) => node.pods.some((pod) => has(pod, word)))) return [];
    return [{ node, pod: node.pods.find((pod) => rest.every((word) => has(pod, word))) ?? null }];
  });
}

function describes({ name, findings, managers, labels }: NodeSummary, word: string): boolean {
  return (
    has(name, word) ||
    findings.some(({ code }) => has(code, word)) ||
    managers.some((manager) => has(manager.name, word)) ||
    hasLabel(labels ?? {}, word)
  );
}

/** `key=value` needs the whole value, so that rack=1 is not rack=12. The key's prefix may be left out. */
function hasLabel(labels: Record<string, string>, word: string): boolean {
  const [wantedKey, wantedValue] = word.split(/=(.*)/);
  if (wantedValue === undefined) return false;
  return Object.entries(labels).some(
    ([key, value]) =>
      `/${key.toLowerCase()}`.endsWith(`/${wantedKey}`) && (wantedValue === "" || value.toLowerCase() === wantedValue),
  );
}

function has(text: string, word: string): boolean {
  return text.toLowerCase().includes(word);
}
