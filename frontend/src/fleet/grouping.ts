import { compareNames } from "../ui/format";
import type { FleetNode } from "./fleet";

/** Any other grouping is a label's key. A key cannot start with a dot, so neither hides one. */
export const BY_NOTHING = ".none";
export const BY_MANAGER = ".manager";

const POOL_LABELS = [
  "pool",
  "nodepool",
  "node-pool",
  "karpenter.sh/nodepool",
  "eks.amazonaws.com/nodegroup",
  "cloud.google.com/gke-nodepool",
  "kubernetes.azure.com/agentpool",
];

export function labelKeys(nodes: readonly FleetNode[]): string[] {
  const keys = new Set<string>();
  for (const { labels } of nodes) for (const key in labels) keys.add(key);
  return [...keys].sort(compareNames);
}

export function usualGrouping(keys: string[]): string {
  return POOL_LABELS.find((key) => keys.includes(key)) ?? BY_NOTHING;
}

/** The heading of a node's group. A label's value has no space, so none of the made-up headings can be one. */
export function groupOf({ managers, labels, map }: FleetNode, by: string): string {
  if (by === BY_NOTHING) return "";
  if (by === BY_MANAGER) {
    // The kubelet is under nearly every other manager.
    const named = managers.filter((name) => name !== "kubelet" || managers.length === 1);
    return named.join(" + ") || (map ? "no manager" : "not known");
  }
  if (labels === null) return "labels unknown";
  const short = () => by.slice(by.indexOf("/") + 1);
  return Object.hasOwn(labels, by) ? labels[by] || short() : `no ${short()}`;
}
