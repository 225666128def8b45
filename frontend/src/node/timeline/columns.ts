import type { UsageSeries } from "../../api/types";
import type { Load } from "../../cpus/load";
import { SECOND } from "../../time/moments";
import type { Period } from "../../time/span";

/** The load in one step, indexed by CPU. Anything over 100 is unknown. */
export interface Column extends Period {
  mean: Uint8Array;
  peak: Uint8Array;
}

const UNKNOWN = 255;

export function columnsOf({ times, cpus, mean, peak, step }: UsageSeries): Column[] {
  const size = Math.max(-1, ...cpus) + 1;
  function byCpu(row: (number | null)[] | null | undefined): Uint8Array {
    const values = new Uint8Array(size).fill(UNKNOWN);
    cpus.forEach((cpu, index) => (values[cpu] = Math.round(row?.[index] ?? UNKNOWN)));
    return values;
  }
  return times.flatMap((time, index) => {
    const from = Date.parse(time);
    return mean[index] ? { from, to: from + step * SECOND, mean: byCpu(mean[index]), peak: byCpu(peak[index]) } : [];
  });
}

/** Sums the feed's samples into steps. */
export class ColumnBuilder {
  private from = 0;
  private sums: number[] = [];
  private counts: number[] = [];
  private peaks: number[] = [];

  constructor(private readonly stepMs: number) {}

  /** Returns the step that this sample leaves behind, if it begins another. */
  add({ observedAt, percent }: Load): Column | null {
    const at = Date.parse(observedAt);
    if (at < this.from) return null;
    const finished = at >= this.from + this.stepMs ? this.finish() : null;
    this.from = at - (at % this.stepMs);
    percent.forEach((value, cpu) => {
      if (value > 100) return;
      this.sums[cpu] = (this.sums[cpu] ?? 0) + value;
      this.counts[cpu] = (this.counts[cpu] ?? 0) + 1;
      this.peaks[cpu] = Math.max(this.peaks[cpu] ?? 0, value);
    });
    return finished;
  }

  private finish(): Column | null {
    const { from, sums, counts, peaks } = this;
    [this.sums, this.counts, this.peaks] = [[], [], []];
    if (sums.length === 0) return null;
    const mean = Array.from(counts, (count: number | undefined, cpu) =>
      count ? Math.round((sums[cpu] ?? 0) / count) : UNKNOWN,
    );
    const peak = Array.from(peaks, (value: number | undefined) => value ?? UNKNOWN);
    return { from, to: from + this.stepMs, mean: Uint8Array.from(mean), peak: Uint8Array.from(peak) };
  }
}

/** The mean over those of some CPUs whose load is known. */
export function meanOf({ mean }: Column, cpus: number[]): number | null {
  let [sum, count] = [0, 0];
  for (const cpu of cpus) {
    const value = mean[cpu] ?? UNKNOWN;
    if (value > 100) continue;
    sum += value;
    count++;
  }
  return count ? sum / count : null;
}
