import type { CpuSet } from "../api/types";
import { parseCpus } from "../cpus/cpuset";

export interface MapLayout {
  /** The side of a cell. */
  size: number;
  cells: { cpu: number; x: number; y: number }[];
}

const LARGEST_PITCH = 14;
const GROUP_GAP = 3;

interface Shape {
  groups: number;
  cores: number;
  threads: number;
}

interface Grid {
  pitch: number;
  gap: number;
  groupColumns: number;
  coreColumns: number;
  coreRows: number;
}

/**
 * Fits a node's CPUs into a rectangle, with cells as large as they can be: a block for each group, and in it each
 * core's threads one above the other. All lengths are device pixels, `scale` to a CSS pixel, so that edges are sharp.
 */
export function layOutMap(groups: CpuSet[][], width: number, height: number, scale: number): MapLayout {
  const parsed = groups.map((cores) => cores.map(parseCpus));
  const threads = Math.max(1, ...parsed.flat().map((core) => core.length));
  const shape = { groups: parsed.length, cores: Math.max(1, ...parsed.map((cores) => cores.length)), threads };
  const grid = findGrid(shape, width, height, scale);
  // Thousands of groups leave no room for gaps: draw them as one.
  if (!grid && groups.length > 1) return layOutMap([groups.flat()], width, height, scale);
  const { pitch, gap, groupColumns, coreColumns, coreRows } = grid ?? densest(shape, width, height);

  const cells = parsed.flatMap((cores, group) => {
    const left = (group % groupColumns) * (coreColumns * pitch + gap);
    const top = Math.floor(group / groupColumns) * (coreRows * threads * pitch + gap);
    return cores.flatMap((cpus, core) =>
      cpus.map((cpu, thread) => ({
        cpu,
        x: left + (core % coreColumns) * pitch,
        y: top + (Math.floor(core / coreColumns) * threads + thread) * pitch,
      })),
    );
  });
  return { size: pitch < 3 ? pitch : pitch - (pitch < 6 * scale ? 1 : Math.round(scale)), cells };
}

function findGrid(shape: Shape, width: number, height: number, scale: number): Grid | null {
  const gap = Math.round(GROUP_GAP * scale);
  for (let pitch = Math.round(LARGEST_PITCH * scale); pitch >= 1; pitch--) {
    for (let groupColumns = shape.groups; groupColumns >= 1; groupColumns--) {
      const room = Math.floor(((width + gap) / groupColumns - gap) / pitch);
      if (room < 1) continue;
      const coreRows = Math.ceil(shape.cores / room);
      const needed = Math.ceil(shape.groups / groupColumns) * (coreRows * shape.threads * pitch + gap) - gap;
      if (needed <= height)
        return { pitch, gap, groupColumns, coreColumns: Math.ceil(shape.cores / coreRows), coreRows };
    }
  }
  return null;
}

/** More CPUs than pixels: cells overlap, but each keeps its place. */
function densest(shape: Shape, width: number, height: number): Grid {
  const coreRows = Math.max(1, Math.floor(height / shape.threads));
  const coreColumns = Math.ceil(shape.cores / coreRows);
  return {
    pitch: Math.min(width / coreColumns, height / shape.threads, 1),
    gap: 0,
    groupColumns: 1,
    coreColumns,
    coreRows,
  };
}
