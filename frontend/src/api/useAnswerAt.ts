import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import { dashboardTime } from "../live/clock";
import { rfc3339 } from "../time/moments";
import { type Answer, type Ask, useAnswer } from "./useAnswer";

export type AskAt<T> = (at: string | undefined, signal: AbortSignal) => Promise<T>;

/** An answer with the moment that it is about, which is null for the present, and when it arrived. */
export interface Dated<T> {
  at: number | null;
  receivedAt: number;
  data: T;
}

/** For what the feed does not carry. While live, it asks again every `everyMs`, as long as the tab can be seen. */
export function useAnswerAt<T>(
  ask: AskAt<T> | null,
  at: number | null,
  everyMs: number,
  revision = "",
): Answer<Dated<T>> {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    if (at !== null) return;
    const tick = () => document.hidden || setTicks((count) => count + 1);
    const timer = setInterval(tick, everyMs);
    document.addEventListener("visibilitychange", tick);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", tick);
    };
  }, [at, everyMs]);
  const dated = useMemo(
    () =>
      ask &&
      (async (signal: AbortSignal) => {
        const data = await ask(at === null ? undefined : rfc3339(at), signal);
        return { at, receivedAt: dashboardTime(), data };
      }),
    [ask, at],
  );
  return useAnswer(dated, at === null ? `${ticks} ${revision}` : "");
}

/** For what has only a present. A failure stands until an answer comes, so that it does not blink with each attempt. */
export function usePolled<T>(ask: Ask<T> | null, everyMs: number): Answer<Dated<T>> {
  const askNow = useMemo<AskAt<T> | null>(() => ask && ((_, signal) => ask(signal)), [ask]);
  const answer = useAnswerAt(askNow, null, everyMs);
  const last = useRef({ ask, error: answer.error });
  if (!answer.loading || last.current.ask !== ask) last.current = { ask, error: answer.error };
  return last.current.error ? { ...answer, loading: false, error: last.current.error } : answer;
}
