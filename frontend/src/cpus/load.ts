import type { Timestamp, UsageSample } from "../api/types";

/** The number of `--load-N` colours in the theme. */
export const LOAD_STEPS = 10;

/** A decoded usage sample. */
export interface Load {
  observedAt: Timestamp;
  percent: Uint8Array;
  /** The sum over the CPUs whose load is known, and their number. */
  sum: number;
  known: number;
}

export function decodeLoad(sample: UsageSample): Load {
  const bytes = atob(sample.percent);
  const load = { observedAt: sample.observed_at, percent: new Uint8Array(bytes.length), sum: 0, known: 0 };
  for (let cpu = 0; cpu < bytes.length; cpu++) {
    const percent = (load.percent[cpu] = bytes.charCodeAt(cpu));
    if (percent > 100) continue;
    load.sum += percent;
    load.known++;
  }
  return load;
}

export function loadOf(load: Load | undefined, cpu: number): number | null {
  const percent = load?.percent[cpu];
  return percent === undefined || percent > 100 ? null : percent;
}

/** The mean per CPU, so that a large machine weighs more than a small one. */
export function meanLoad(loads: (Load | undefined)[]): number | null {
  const known = loads.reduce((count, load) => count + (load?.known ?? 0), 0);
  return known ? Math.round(loads.reduce((sum, load) => sum + (load?.sum ?? 0), 0) / known) : null;
}

/** The name of the theme's colour for a load. */
export function loadTone(percent: number | null): string {
  return percent === null ? "unknown" : `load-${Math.min(LOAD_STEPS - 1, Math.floor((percent * LOAD_STEPS) / 100))}`;
}

/** A sample also shows that the node was heard from. */
export function lastHeard(node: { observed_at: Timestamp }, load: Load | undefined): number {
  return Math.max(Date.parse(node.observed_at), load ? Date.parse(load.observedAt) : 0);
}
