import type { Timestamp, UsageSample } from "../api/types";

/** The number of `--load-N` colours in the theme. */
export const LOAD_STEPS = 10;

/** A decoded usage sample. */
export interface Load {
  observedAt: Timestamp;
  percent: Uint8Array;
  /** The number of CPUs whose load is known. */
  known: number;
  /** For a load from history, the time over which it is the mean. */
  stepSeconds?: number;
}

export function decodeLoad(sample: UsageSample): Load {
  const bytes = atob(sample.percent);
  const percent = new Uint8Array(bytes.length);
  for (let cpu = 0; cpu < bytes.length; cpu++) percent[cpu] = bytes.charCodeAt(cpu);
  return loadFrom(sample.observed_at, percent);
}

/** `percent` is indexed by CPU; anything over 100 is unknown. */
export function loadFrom(observedAt: Timestamp, percent: Uint8Array): Load {
  return { observedAt, percent, known: percent.filter((value) => value <= 100).length };
}

export function loadOf(load: Load | undefined, cpu: number): number | null {
  const percent = load?.percent[cpu];
  return percent === undefined || percent > 100 ? null : percent;
}

/** The name of the theme's colour for a load. */
export function loadTone(percent: number | null): string {
  return percent === null ? "unknown" : `load-${Math.min(LOAD_STEPS - 1, Math.floor((percent * LOAD_STEPS) / 100))}`;
}

/** A sample also shows that the node was heard from. */
export function lastHeard(node: { observed_at: Timestamp }, load: Load | undefined): number {
  return Math.max(Date.parse(node.observed_at), load ? Date.parse(load.observedAt) : 0);
}
