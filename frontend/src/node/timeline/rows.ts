import type { Box } from "../../api/types";
import { parseCpus } from "../../cpus/cpuset";

/** A stretch of the plot's height, in CSS pixels. */
export interface Extent {
  top: number;
  bottom: number;
}

/** A core. `group` names the frame of the heatmap that it begins. */
export interface Row extends Extent {
  cpus: number[];
  group: string | null;
}

export interface Rows {
  rows: Row[];
  /** Each CPU's share of its core's row. */
  lanes: ReadonlyMap<number, Extent>;
  height: number;
}

const SELECTED_THREAD_HEIGHT = 15;

/** A row per core, in the heatmap's order. The selected CPU's row grows at the others' cost, so the page stays put. */
export function layOutRows(layout: Box[], selectedCpu: number | null): Rows {
  const cores = coresOf(layout);
  const height = Math.max(Math.min(Math.max(cores.length * 20, 140), 240), Math.min(cores.length * 2, 400));
  const selected = cores.find(({ cpus }) => selectedCpu !== null && cpus.includes(selectedCpu));
  const grown = selected
    ? Math.max(height / cores.length, Math.min(selected.cpus.length, 4) * SELECTED_THREAD_HEIGHT)
    : 0;
  const usual = (height - grown) / Math.max(1, cores.length - (selected ? 1 : 0));

  const lanes = new Map<number, Extent>();
  let bottom = 0;
  const rows = cores.map((core) => {
    const top = bottom;
    const size = core === selected ? grown : usual;
    const edge = (thread: number) => top + (size * thread) / core.cpus.length;
    core.cpus.forEach((cpu, thread) => lanes.set(cpu, { top: edge(thread), bottom: edge(thread + 1) }));
    bottom += size;
    return { ...core, top, bottom };
  });
  return { rows, lanes, height };
}

/** The lanes of some CPUs, with neighbours joined. */
export function extentsOf({ lanes }: Rows, cpus: number[]): Extent[] {
  const joined: Extent[] = [];
  for (const lane of cpus.flatMap((cpu) => lanes.get(cpu) ?? []).sort((a, b) => a.top - b.top)) {
    const last = joined.at(-1);
    if (last && lane.top - last.bottom < 1e-6) last.bottom = lane.bottom;
    else joined.push({ ...lane });
  }
  return joined;
}

export function cpuAt({ lanes }: Rows, y: number): number | null {
  for (const [cpu, { top, bottom }] of lanes) if (top <= y && y < bottom) return cpu;
  return null;
}

function coresOf(boxes: Box[]): Pick<Row, "cpus" | "group">[] {
  return boxes.flatMap((box) => [
    ...coresOf(box.boxes),
    ...box.cores.map((core, index) => ({ cpus: parseCpus(core), group: index === 0 ? box.label : null })),
  ]);
}
