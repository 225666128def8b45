/** The fleet as its page holds it, whether it came from the feed or from history. */
import type { BriefFinding, CpuSet, NodeMap, NodeSummary, Outline, PodMatches, Severity, Shape } from "../api/types";
import { countCpus } from "../cpus/cpuset";
import type { Load } from "../cpus/load";
import { isSilent } from "../findings/findings";
import { groupBy } from "../ui/groupBy";

export interface FleetNode {
  name: string;
  observed_at: string;
  simulated: boolean;
  in_gap: boolean;
  has_agent: boolean;
  deleted: boolean;
  labels: Record<string, string> | null;
  managers: string[];
  capacity: Outline["capacity"];
  findings: BriefFinding[];
  severity: Severity | null;
  /** Like machines share one `groups`, so that what is worked out from it is worked out once. */
  map: NodeMap | null;
  /** The number of online CPUs. */
  cpus: number | null;
  /** Each namespace's exclusive CPUs. */
  owners: Record<string, CpuSet>;
}

/** All by the node's name. */
export interface Fleet {
  nodes: ReadonlyMap<string, FleetNode>;
  means: ReadonlyMap<string, number | null>;
  /** A digit for each CPU, while the map is coloured by load. */
  levels: ReadonlyMap<string, string>;
  /** Live, these two have only the nodes that were looked at. */
  details: ReadonlyMap<string, NodeSummary>;
  loads: ReadonlyMap<string, Load>;
  /** The dashboard's answer to a search. Null where `details` has every node's pods. */
  found: { words: string[]; pods: ReadonlyMap<string, PodMatches>; isComplete: boolean } | null;
}

export function fleetOf(summaries: NodeSummary[]): Fleet {
  const shapes = new Map<string, Shape>();
  const nodes = summaries.map((summary): FleetNode => {
    const { map, online, managers, holders } = summary;
    const key = JSON.stringify([map?.groups, map?.frames]);
    if (map && !shapes.has(key)) shapes.set(key, { groups: map.groups, frames: map.frames });
    const byNamespace = groupBy(Object.entries(holders), ([pod]) => namespaceOf(pod));
    return {
      ...summary,
      managers: managers.map(({ name }) => name),
      map: map && { ...map, ...shapes.get(key) },
      cpus: online === null ? null : countCpus(online),
      owners: Object.fromEntries(byNamespace.map(([name, pods]) => [name, pods.map(([, cpus]) => cpus).join()])),
    };
  });
  const details = byName(summaries);
  return { nodes: byName(nodes), means: new Map(), levels: new Map(), details, loads: new Map(), found: null };
}

function namespaceOf(pod: string): string {
  return pod.slice(0, pod.indexOf("/"));
}

/** A gap in the past leaves nothing to show. Live, a node in a gap still has its last state. */
export function isBlank(node: FleetNode): boolean {
  return node.in_gap && node.map === null;
}

/** What is shown of it is its last known state, or nothing. */
export function isUnheard(node: FleetNode): boolean {
  return node.in_gap || isSilent(node);
}

function byName<T extends { name: string }>(items: T[]): Map<string, T> {
  return new Map(items.map((item) => [item.name, item]));
}
