/** The few words that are said of a node on the map. */
import { hasCpu } from "../cpus/cpuset";
import { isAccepted } from "../findings/findings";
import { formatDuration, plural } from "../ui/format";
import { type Fleet, type FleetNode, isBlank, isUnheard } from "./fleet";
import type { FleetMode } from "./map/tones";

/** Why it has no map. */
export function absenceOf(node: FleetNode): string {
  return isBlank(node) ? "no data" : node.has_agent ? "topology unknown" : "no agent";
}

/** For a tile, which has room for single words only. */
export function tagsOf(node: FleetNode): string[] {
  return [...(node.deleted ? ["removed"] : []), ...addedManagers(node)];
}

/** For the table: whatever sets it apart from a node that reports and has only the kubelet. */
export function stateOf(node: FleetNode, now: number): string {
  const managers = addedManagers(node).join(" and ");
  return [
    silenceOf(node, now) ?? (!node.map && absenceOf(node)),
    node.deleted && "removed",
    managers && `managed by ${managers}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function addedManagers({ managers }: FleetNode): string[] {
  return managers.filter((name) => name !== "kubelet");
}

/** Null for a node that reports. */
function silenceOf(node: FleetNode, now: number): string | null {
  if (!isUnheard(node)) return null;
  return `${isBlank(node) ? "no data" : "silent"} for ${formatDuration((now - Date.parse(node.observed_at)) / 1000)}`;
}

/** `pod` is the one that a search found there. */
export function captionOf(
  node: FleetNode,
  mode: FleetMode,
  mean: number | null | undefined,
  now: number,
  pod?: string | null,
): string {
  const { cpus, capacity } = node;
  const instead = silenceOf(node, now) ?? pod;
  if (instead || cpus === null) return instead ?? "";
  const size = plural(cpus, "CPU");
  if (mode === "load") return `${size} · ${mean == null ? "load unknown" : `${mean}%`}`;
  if (!capacity) return size;
  if (mode === "free" && capacity.free_cores !== null) return plural(capacity.free_cores, "free core");
  return capacity.free === null ? "free CPUs unknown" : `${size} · ${capacity.free} free`;
}

/** The pod that holds a CPU, or its namespace until the node's detail has come, or else its role. */
export function holderOf({ details }: Fleet, { name, map, owners, capacity }: FleetNode, cpu: number): string {
  const holders = [...Object.entries(details.get(name)?.holders ?? {}), ...Object.entries(owners)];
  const [holder] = holders.find(([, cpus]) => hasCpu(cpus, cpu)) ?? [];
  const role = (["offline", "exclusive", "mixed", "reserved"] as const).find((one) => hasCpu(map?.[one] ?? null, cpu));
  if (holder || role || map?.exclusive === null) return holder ?? role ?? "unknown";
  return hasCpu(capacity?.free_cpus ?? null, cpu) ? "free" : "shared";
}

/** What a screen reader says for a tile. */
export function describeTile(node: FleetNode, now: number): string {
  const findings = node.findings.map((one) => `${isAccepted(one) ? "accepted" : one.severity}: ${one.title}`);
  const state = captionOf(node, "role", null, now) || absenceOf(node);
  return [node.name, ...(node.simulated ? ["simulated"] : []), state, ...tagsOf(node), ...new Set(findings)].join(", ");
}
