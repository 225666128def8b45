import { useEffect, useMemo, useState } from "preact/hooks";

import { getUsage } from "../../api/history";
import { type Answer, useAnswer } from "../../api/useAnswer";
import type { Load } from "../../cpus/load";
import { dashboardTime } from "../../live/clock";
import { DAY, rfc3339, SECOND } from "../../time/moments";
import { NOTCHES, type Period } from "../../time/span";
import { type Column, ColumnBuilder, columnsOf } from "./columns";

/** Above this, the API's own choice of step makes an answer of many megabytes. */
const MANY_CPUS = 512;
const COLUMNS_FOR_MANY = 48;

export interface Usage {
  columns: Column[];
  /** One that still lasts has no end. */
  gaps: Period[];
  stepMs: number;
}

/** The period of `length` that ends at `end`, or at the present with null. */
export function periodEnding(end: number | null, length: number): Period {
  const to = end ?? dashboardTime();
  return { from: to - length, to };
}

/** History's load, which the feed's `sample`s extend for as long as the period ends at the present. */
export function useUsage(
  name: string | undefined,
  cpuCount: number,
  end: number | null,
  length: number,
  revision: string,
  sample: Load | undefined,
): Answer<Usage> {
  const step = cpuCount > MANY_CPUS ? coarseStep(length) : undefined;
  const ask = useMemo(() => {
    if (!name) return null;
    return async (signal: AbortSignal): Promise<Usage> => {
      const { from, to } = periodEnding(end, length);
      const series = await getUsage(name, { from: rfc3339(from), to: rfc3339(to), step }, signal);
      const gaps = series.gaps.map((gap) => ({ from: Date.parse(gap.start), to: Date.parse(gap.end) }));
      const last = gaps.at(-1);
      if (end === null && last && last.to >= to) last.to = Infinity;
      return { columns: columnsOf(series), gaps, stepMs: series.step * SECOND };
    };
  }, [name, end, length, step]);
  const answer = useAnswer(ask, end === null ? revision : "");
  const stored = answer.value;

  const stepMs = stored?.stepMs;
  const builder = useMemo(() => (stepMs ? new ColumnBuilder(stepMs) : null), [stepMs]);
  const [fresh, setFresh] = useState<Column[]>([]);
  useEffect(() => {
    const column = sample && builder?.add(sample);
    if (column) setFresh((columns) => [...columns.slice(-NOTCHES), column]);
  }, [sample, builder]);

  const value = useMemo(() => {
    if (!stored || end !== null) return stored;
    const storedUntil = stored.columns.at(-1)?.to ?? 0;
    return { ...stored, columns: [...stored.columns, ...fresh.filter(({ from }) => from >= storedUntil)] };
  }, [stored, fresh, end]);
  return { ...answer, value };
}

/** In seconds: a multiple of the steps in which older usage is kept. */
function coarseStep(length: number): string {
  const kept = length > DAY ? 3600 : 300;
  return String(Math.ceil(length / SECOND / COLUMNS_FOR_MANY / kept) * kept);
}
