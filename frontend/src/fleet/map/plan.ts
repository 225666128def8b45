/** How a machine's frames and cores are arranged in rows. It is chosen once, so that nothing moves as the map zooms. */
import type { NodeMap, Shape } from "../../api/types";
import { parseCpus } from "../../cpus/cpuset";

/** It holds either smaller frames or cores. A core is its CPUs. */
export interface Frame {
  label: string;
  frames: Frame[];
  cores: number[][];
}

export interface Arrangement {
  /** How many frames stand side by side, at each depth. */
  frameColumns: number[];
  coreColumns: number;
}

export interface Plan extends Arrangement {
  root: Frame;
  cores: number[][];
  /** One more than the highest CPU number. */
  size: number;
}

/** The width of the room for a tile's CPUs, over its height. */
const ASPECT = 1.8;
/** In cells. */
const GAP = 0.4;
const MOST_SIDE_BY_SIDE = 16;

const plans = new WeakMap<Shape["groups"], Plan>();

export function planOf({ groups, frames }: Shape): Plan {
  let plan = plans.get(groups);
  if (!plan) {
    const parsed = groups.map((cores) => cores.map(parseCpus));
    const cores = parsed.flat();
    const root = { label: "", cores: [], frames: parsed.map((its, index) => frameOf(frames[index], [...its])) };
    const size = cores.flat().reduce((most, cpu) => Math.max(most, cpu + 1), 0);
    plans.set(groups, (plan = { root, cores, size, ...arrange(root) }));
  }
  return plan;
}

export function rowsOf<T>(items: T[], columns: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / columns) }, (_, row) =>
    items.slice(row * columns, (row + 1) * columns),
  );
}

export function threadsOf({ cores }: Frame): number {
  return cores.reduce((most, core) => Math.max(most, core.length), 1);
}

/** Takes its cores from the front of `cores`. */
function frameOf(frame: NodeMap["frames"][number] | undefined, cores: number[][]): Frame {
  const frames = frame?.frames.map((inner) => frameOf(inner, cores)) ?? [];
  return { label: frame?.label ?? "", frames, cores: frames.length ? [] : cores.splice(0, frame?.cores ?? Infinity) };
}

/** The arrangement with the largest cells. Even rows, and sockets side by side, count for a little more. */
function arrange(root: Frame): Arrangement {
  let choices = [{ frameColumns: [] as number[], evenness: 1 }];
  let mostCores = 1;
  for (let level = [root]; level.length; level = level.flatMap(({ frames }) => frames)) {
    const count = level.reduce((most, { frames }) => Math.max(most, frames.length), 0);
    mostCores = level.reduce((most, { cores }) => Math.max(most, cores.length), mostCores);
    if (count === 0) break;
    const widths = widthsFor(count).filter((columns) => columns <= MOST_SIDE_BY_SIDE || count > 64);
    choices = choices.flatMap(({ frameColumns, evenness }) =>
      widths.map((columns) => ({
        frameColumns: [...frameColumns, columns],
        evenness: evenness * even(count, columns),
      })),
    );
  }
  let best = { score: -1, frameColumns: [1], coreColumns: 1 };
  for (const { frameColumns, evenness } of choices) {
    const abreast = frameColumns[0] === root.frames.length ? 1.1 : 1;
    for (const coreColumns of widthsFor(mostCores)) {
      const [width, height] = extent(root, { frameColumns, coreColumns }, 0);
      const score = Math.min(ASPECT / width, 1 / height) * evenness * even(mostCores, coreColumns) * abreast;
      if (score > best.score) best = { score, frameColumns, coreColumns };
    }
  }
  return best;
}

/** The narrowest row for each number of rows, widest first. */
function widthsFor(count: number): number[] {
  return [...new Set(Array.from({ length: count }, (_, index) => Math.ceil(count / (index + 1))))];
}

function even(count: number, columns: number): number {
  return count % columns ? 0.8 : 1;
}

function extent(frame: Frame, arrangement: Arrangement, depth: number): [number, number] {
  const { frameColumns, coreColumns } = arrangement;
  const { frames, cores } = frame;
  if (frames.length === 0) {
    return [Math.min(coreColumns, cores.length), Math.ceil(cores.length / coreColumns) * threadsOf(frame)];
  }
  let [width, height] = [0, -GAP];
  for (const row of rowsOf(frames, frameColumns[depth] ?? 1)) {
    const extents = row.map((inner) => extent(inner, arrangement, depth + 1));
    width = Math.max(
      width,
      extents.reduce((sum, [across]) => sum + across + GAP, -GAP),
    );
    height += Math.max(...extents.map(([, down]) => down)) + GAP;
  }
  return [width, height];
}
