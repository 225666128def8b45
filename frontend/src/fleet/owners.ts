import { countCpus } from "../cpus/cpuset";
import { OWNER_COLOURS } from "../ui/palette";
import type { FleetNode } from "./fleet";

export type OwnerColours = ReadonlyMap<string, number>;

/** Free colours go to the namespaces that hold the most. One keeps its colour for as long as it holds any CPU. */
export function colourOwners(nodes: FleetNode[], before: OwnerColours): OwnerColours {
  const present = new Set<string>();
  for (const { owners } of nodes) for (const namespace in owners) present.add(namespace);
  const colours = new Map([...before].filter(([namespace]) => present.has(namespace)));
  if (colours.size === before.size && colours.size === Math.min(OWNER_COLOURS, present.size)) return before;

  const held = new Map<string, number>();
  for (const [namespace, cpus] of nodes.flatMap(({ owners }) => Object.entries(owners))) {
    if (!colours.has(namespace)) held.set(namespace, (held.get(namespace) ?? 0) + countCpus(cpus));
  }
  const waiting = [...held].sort(([a, many], [b, more]) => more - many || a.localeCompare(b));
  const taken = new Set(colours.values());
  for (let colour = 0; colour < OWNER_COLOURS; colour++) {
    const next = taken.has(colour) ? undefined : waiting.shift();
    if (next) colours.set(next[0], colour);
  }
  return colours;
}
