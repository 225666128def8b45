import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import { dashboardTime } from "../live/clock";
import { useLocation } from "../routing/location";
import { parseMoment, SECOND } from "./moments";
import { DEFAULT_RANGE, NOTCHES, type Range, RANGES, type Span, spanFor } from "./span";

/** What the address says about time. */
export interface Time {
  /** Null while live. */
  at: number | null;
  compare: number | null;
  range: Range;
  span: Span;
  /** Why a time in the address is not followed. */
  problem: string | null;
}

export function useTime(): Time {
  const params = useLocation().searchParams;
  const [at, atProblem] = useMoment(params.get("at"));
  const [compare, compareProblem] = useMoment(params.get("compare"));
  const range = (Object.keys(RANGES) as Range[]).find((known) => known === params.get("range")) ?? DEFAULT_RANGE;

  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), RANGES[range] / NOTCHES);
    return () => clearInterval(timer);
  }, [range]);
  const last = useRef<Span>();
  const span = (last.current = spanFor(at, RANGES[range], dashboardTime(), last.current));

  return { at, compare, range, span, problem: atProblem ?? compareProblem };
}

function useMoment(text: string | null): [number | null, string | null] {
  const moment = useMemo(() => (text ? parseMoment(text, dashboardTime()) : null), [text]);
  if (!text) return [null, null];
  if (moment === null) return [null, `“${text}” in the address is not a time.`];
  return moment > dashboardTime() + 5 * SECOND ? [null, `“${text}” in the address is still to come.`] : [moment, null];
}
