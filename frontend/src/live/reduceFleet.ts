import type { Frame, MapFrame, Outline, Shape } from "../api/types";
import { countCpus } from "../cpus/cpuset";
import { decodeLoad } from "../cpus/load";
import { worstFirst } from "../findings/findings";
import type { Fleet, FleetNode } from "../fleet/fleet";

export interface LiveFleet extends Fleet {
  /** False until the last part of the snapshot has come. */
  isWhole: boolean;
  /** Nearly every frame changes these two, so they are changed in place: copies would slow a moving map. */
  means: Map<string, number | null>;
  levels: Map<string, string>;
  shapes: ReadonlyMap<string, Shape & { cpus: number }>;
  labelSets: ReadonlyMap<string, Record<string, string>>;
}

const NONE = new Map<never, never>();

function empty(): LiveFleet {
  const copied = { nodes: NONE, details: NONE, loads: NONE, shapes: NONE, labelSets: NONE };
  return { ...copied, means: new Map(), levels: new Map(), found: null, isWhole: false };
}

/** The state is undefined until the first snapshot. What did not change keeps its identity, and is not drawn again. */
export function reduceFleet(state: LiveFleet | undefined, frame: Frame): LiveFleet | undefined {
  if (frame.type !== "map") return state;
  const before = frame.snapshot ? empty() : state;
  if (!before) return undefined;
  const { gone, outlines } = frame;
  const newShapes = Object.entries(frame.shapes).map(
    ([id, shape]) => [id, { ...shape, cpus: countCpus(shape.groups.flat().join()) }] as const,
  );
  const shared = {
    shapes: updated(before.shapes, [], newShapes),
    labelSets: updated(before.labelSets, [], Object.entries(frame.label_sets)),
  };
  const nodes = outlines.map((outline) => [outline.name, nodeOf(outline, shared)] as const);
  const details = frame.nodes.map((node) => [node.name, node] as const);
  const loads = Object.entries(frame.usage).map(([name, sample]) => [name, decodeLoad(sample)] as const);
  // News of a node that comes without the detail outdates the detail from when the node was in view.
  const changed = [...gone, ...outlines.map(({ name }) => name)];
  const sampled = [...gone, ...Object.keys(frame.load)];
  return {
    ...shared,
    nodes: updated(before.nodes, gone, nodes),
    means: change(before.means, gone, Object.entries(frame.load)),
    levels: change(before.levels, sampled, Object.entries(frame.levels)),
    details: updated(before.details, changed, details),
    loads: updated(before.loads, sampled, loads),
    found: reduceFound(before.found, frame),
    isWhole: before.isWhole || !frame.more,
  };
}

function reduceFound(before: Fleet["found"], { search: words, matches, gone, more }: MapFrame): Fleet["found"] {
  const same = before?.words.join(" ") === words.join(" ") ? before : null;
  const pods = updated(same?.pods ?? NONE, gone, Object.entries(matches));
  const isComplete = same?.isComplete || !more;
  return same?.pods === pods && same.isComplete === isComplete ? same : { words, pods, isComplete };
}

function nodeOf(outline: Outline, { shapes, labelSets }: Pick<LiveFleet, "shapes" | "labelSets">): FleetNode {
  const { map, hostname } = outline;
  const shape = map && shapes.get(map.shape);
  const labels = outline.labels === null ? null : (labelSets.get(outline.labels) ?? null);
  const findings = (outline.findings ?? []).map((finding) => ({ ...finding, state: "open" as const }));
  return {
    name: outline.name,
    observed_at: outline.observed_at,
    simulated: outline.simulated ?? false,
    in_gap: outline.in_gap ?? false,
    has_agent: outline.has_agent ?? true,
    deleted: outline.deleted ?? false,
    labels: hostname === undefined ? labels : { ...labels, "kubernetes.io/hostname": hostname },
    managers: outline.managers,
    capacity: outline.capacity,
    findings,
    severity: worstFirst(findings)[0]?.severity ?? null,
    map: shape ? { offline: "", mixed: "", ...map, groups: shape.groups, frames: shape.frames } : null,
    cpus: shape ? shape.cpus - countCpus(map.offline ?? "") : null,
    owners: outline.owners ?? {},
  };
}

function updated<T>(
  map: ReadonlyMap<string, T>,
  removed: string[],
  changes: (readonly [string, T])[],
): ReadonlyMap<string, T> {
  if (changes.length === 0 && !removed.some((name) => map.has(name))) return map;
  return change(new Map(map), removed, changes);
}

function change<T>(map: Map<string, T>, removed: string[], changes: (readonly [string, T])[]): Map<string, T> {
  for (const name of removed) map.delete(name);
  for (const [name, value] of changes) map.set(name, value);
  return map;
}
