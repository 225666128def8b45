import type { Box } from "../../api/types";
import { countCpus } from "../../cpus/cpuset";

/** How the frames are arranged: `columns` of frames, or of cores in a frame that holds cores. */
export interface Plan {
  columns: number;
  inner: Plan[];
  width: number;
  height: number;
  /** The widest that a cell can be everywhere in this frame. */
  cellWidth: number;
}

export interface CellSize {
  narrowest: number;
  widest: number;
  height: number;
}

// These follow heatmap.css.
const FRAME_GAP = 8;
const FRAME_INSET = 18;
const FRAME_HEAD = 40;
const CORE_GAP = 3;
/** Room for a frame's label. */
const NARROWEST_FRAME = 130;

export function cellSize(cpus: number): CellSize {
  if (cpus <= 32) return { narrowest: 52, widest: 120, height: 54 };
  if (cpus <= 128) return { narrowest: 39, widest: 60, height: 38 };
  // From CPU 1000 on, a number has four digits.
  return { narrowest: cpus <= 1000 ? 29 : 34, widest: 50, height: 26 };
}

/** The hardware comes first. Other frames go below it, so that a CPU going offline does not push a socket aside. */
export function planMap(layout: Box[], width: number, cell: CellSize): { boxes: Box[]; plan: Plan }[] {
  return [layout.filter((box) => box.hardware), ...layout.filter((box) => !box.hardware).map((box) => [box])]
    .filter((boxes) => boxes.length > 0)
    .map((boxes) => ({ boxes, plan: planFrames(boxes, width, cell) }));
}

/** Chooses the columns that make the map shortest. Only the hardware and the width decide, so cells never move. */
export function planFrames(boxes: Box[], width: number, cell: CellSize): Plan {
  let best = inColumns(boxes, 1, width, cell);
  for (let columns = 2; columns <= boxes.length && share(width, columns, FRAME_GAP) >= NARROWEST_FRAME; columns++) {
    const plan = inColumns(boxes, columns, width, cell);
    if (cost(plan) < cost(best)) best = plan;
  }
  return best;
}

/** A ragged last row reads as a difference in the hardware, and unequal frames leave holes. Either must save much. */
function cost({ height, columns, inner }: Plan): number {
  const heights = inner.map((plan) => plan.height);
  const isUneven = columns > 1 && Math.max(...heights) > 1.5 * Math.min(...heights);
  return height * (isUneven ? 1.5 : inner.length % columns ? 1.3 : 1);
}

function inColumns(boxes: Box[], columns: number, width: number, cell: CellSize): Plan {
  const room = share(width, columns, FRAME_GAP) - FRAME_INSET;
  const inner = boxes.map((box) => (box.boxes.length ? planFrames(box.boxes, room, cell) : planCores(box, room, cell)));
  let height = -FRAME_GAP;
  for (let first = 0; first < inner.length; first += columns) {
    height += FRAME_GAP + FRAME_HEAD + Math.max(...inner.slice(first, first + columns).map((plan) => plan.height));
  }
  return { columns, inner, width, height, cellWidth: Math.min(cell.widest, ...inner.map((plan) => plan.cellWidth)) };
}

function planCores({ cores }: Box, width: number, cell: CellSize): Plan {
  const fitting = Math.max(1, Math.floor((width + CORE_GAP) / (cell.narrowest + CORE_GAP)));
  const rows = Math.max(1, Math.ceil(cores.length / fitting));
  const columns = Math.max(1, Math.ceil(cores.length / rows));
  const threads = Math.max(1, ...cores.map(countCpus));
  return {
    columns,
    inner: [],
    width,
    height: rows * (threads * cell.height + CORE_GAP),
    cellWidth: Math.max(cell.narrowest, Math.floor(share(width, columns, CORE_GAP))),
  };
}

function share(width: number, columns: number, gap: number): number {
  return (width + gap) / columns - gap;
}
