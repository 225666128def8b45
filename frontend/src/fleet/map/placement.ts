/** Gives each node a slot on the map. Lengths are in slots. */
import { compareNames } from "../../ui/format";
import { groupBy } from "../../ui/groupBy";
import type { FleetNode } from "../fleet";
import { groupOf } from "../grouping";
import type { Rect } from "./geometry";
import { pack, type Packing, type Spacing } from "./packing";

export interface Size {
  width: number;
  height: number;
}

/** In device pixels. */
export interface Screen extends Size {
  /** Device pixels to a CSS pixel. */
  ratio: number;
}

/** A group's rectangle of slots. Its heading lies above `top`. */
export interface Block {
  label: string;
  left: number;
  top: number;
  columns: number;
  /** The width that its heading may take. */
  span: number;
  /** Row by row, and null in a free slot. */
  names: (string | null)[];
}

export interface Placement extends Size {
  /** The grouping and the shape of screen that it was made for. It keeps its identity for as long as no slot moves. */
  layout: { by: string; aspect: number };
  /** The height of a heading. */
  heading: number;
  blocks: Block[];
  slots: ReadonlyMap<string, { block: number; index: number }>;
}

/** A slot's height over its width. */
const SLOT_ASPECT = 0.8;
const HEADING_PIXELS = 24;
const LABEL_PIXELS = 84;
const CHARACTER_PIXELS = 9;
const MOST_NAMED_GROUPS = 160;

/** A slot's height for its width. Whole for a whole pitch too, or rows would differ by a pixel and the map would shimmer. */
export function rowPitch(pitch: number): number {
  const below = Math.floor(pitch);
  const rounded = (whole: number) => Math.max(1, Math.round(whole * SLOT_ASPECT));
  return rounded(below) + (pitch - below) * (rounded(below + 1) - rounded(below));
}

/**
 * Nodes keep their slots. One that leaves frees its slot, and one that joins takes a free slot of its group. Only when
 * there is none, or the grouping or the screen's shape has changed, is everything placed anew, by name.
 */
export function placeNodes(
  nodes: ReadonlyMap<string, FleetNode>,
  by: string,
  screen: Screen,
  old?: Placement,
): Placement {
  const isSimilar = old?.layout.by === by && Math.abs(Math.log(screen.width / screen.height / old.layout.aspect)) < 0.3;
  return (isSimilar && adjusted(old, nodes)) || placedAnew(nodes, by, screen);
}

/** The corner of a node's slot. */
export function slotOf({ blocks, slots }: Placement, name: string): { x: number; y: number } | undefined {
  const slot = slots.get(name);
  const block = slot && blocks[slot.block];
  return (
    block && { x: block.left + (slot.index % block.columns), y: block.top + Math.floor(slot.index / block.columns) }
  );
}

/** The rectangle around these nodes, or null if there is none. */
export function areaOf(placement: Placement, names: Iterable<string>): Rect | null {
  const slots = [...names].flatMap((name) => slotOf(placement, name) ?? []);
  const [xs, ys] = [slots.map(({ x }) => x), slots.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return slots.length ? { x, y, width: Math.max(...xs) + 1 - x, height: Math.max(...ys) + 1 - y } : null;
}

function adjusted(old: Placement, nodes: ReadonlyMap<string, FleetNode>): Placement | null {
  const newcomers = new Set<FleetNode>();
  for (const node of nodes.values()) {
    if (old.blocks[old.slots.get(node.name)?.block ?? -1]?.label !== groupOf(node, old.layout.by)) newcomers.add(node);
  }
  if (newcomers.size === 0 && nodes.size === old.slots.size) return old;
  const stays = (node: FleetNode | undefined) => node && !newcomers.has(node);
  const blocks = old.blocks.map((block) => ({
    ...block,
    names: block.names.map((name) => (name !== null && stays(nodes.get(name)) ? name : null)),
  }));
  const byLabel = new Map(blocks.map(({ label, names }) => [label, names]));
  for (const node of [...newcomers].sort((a, b) => compareNames(a.name, b.name))) {
    const names = byLabel.get(groupOf(node, old.layout.by));
    if (!names?.includes(null)) return null;
    names[names.indexOf(null)] = node.name;
  }
  return { ...old, blocks, slots: slotsIn(blocks) };
}

function placedAnew(nodes: ReadonlyMap<string, FleetNode>, by: string, screen: Screen): Placement {
  const groups = groupBy(nodes.values(), (node) => groupOf(node, by))
    .map(([label, members]) => ({ label, names: members.map(({ name }) => name).sort(compareNames) }))
    .sort((a, b) => compareNames(a.label, b.label));
  const sizes = groups.map(({ label, names }) => ({
    count: names.length,
    characters: `${label} ${names.length}`.length,
  }));
  const hasHeadings = groups.some(({ label }) => label);
  // From the largest slots that the screen's area could hold, down to the first that fit.
  let packing: Packing;
  let pitch = Math.ceil(Math.min(screen.width, Math.sqrt((screen.width * screen.height) / nodes.size / SLOT_ASPECT)));
  do {
    packing = pack(sizes, screen.width / pitch, spacingAt(pitch / screen.ratio, hasHeadings, groups.length));
    if (packing.height * rowPitch(pitch) <= screen.height) break;
  } while ((pitch = Math.floor(pitch * 0.985)) >= 1);
  const blocks = packing.places.map(({ rows, ...place }, index): Block => {
    const { label = "", names = [] } = groups[index] ?? {};
    return { ...place, label, names: Array.from({ length: rows * place.columns }, (_, slot) => names[slot] ?? null) };
  });
  const { width, height, heading } = packing;
  const layout = { by, aspect: screen.width / screen.height };
  return { layout, width, height, heading, blocks, slots: slotsIn(blocks) };
}

/** With too many groups to name at once, the headings show only from nearer. */
function spacingAt(pitch: number, hasHeadings: boolean, groups: number): Spacing {
  if (!hasHeadings) return { heading: 0, gap: 0, narrowest: 0, character: 0 };
  if (groups > MOST_NAMED_GROUPS) return { heading: 0.5, gap: 0.25, narrowest: 0, character: 0 };
  const heading = (groups > 40 ? 0.75 : 1) * (HEADING_PIXELS / pitch / SLOT_ASPECT);
  const narrowest = (groups > 40 ? 0.7 : 1) * (LABEL_PIXELS / pitch);
  return { heading, gap: Math.min(1, 11 / pitch), narrowest, character: CHARACTER_PIXELS / pitch };
}

function slotsIn(blocks: Block[]): Placement["slots"] {
  return new Map(
    blocks.flatMap(({ names }, block) =>
      names.flatMap((name, index) => (name ? [[name, { block, index }] as const] : [])),
    ),
  );
}
