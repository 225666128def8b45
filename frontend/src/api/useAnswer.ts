import { useCallback, useEffect, useRef, useState } from "preact/hooks";

const DEBOUNCE_MS = 100;
const REFRESH_MS = 400;

export type Ask<T> = (signal: AbortSignal) => Promise<T>;

export interface Answer<T> {
  /** While `loading`, and after an `error`, this is the last answer, which may be to an earlier question. */
  value: T | undefined;
  loading: boolean;
  error: Error | undefined;
  retry: () => void;
}

interface Outcome<T> {
  ask: Ask<T> | null;
  version: string;
  value?: T;
  error?: Error;
}

/**
 * Asks whenever `ask` changes, and cancels the question before it. A new `revision` asks the same again, but waits
 * for a request that is under way, so that a node that never stops changing still gets answers.
 */
export function useAnswer<T>(ask: Ask<T> | null, revision = ""): Answer<T> {
  const [outcome, setOutcome] = useState<Outcome<T>>({ ask: null, version: "" });
  const [attempts, setAttempts] = useState(0);
  const sent = useRef({ ask, version: "" });
  const isAnswered = outcome.ask === sent.current.ask && outcome.version === sent.current.version;
  if (ask !== sent.current.ask || isAnswered || !sent.current.version) {
    sent.current = { ask, version: `${attempts} ${revision}` };
  }
  const { version } = sent.current;
  const previous = useRef<Ask<T> | null>(null);

  useEffect(() => {
    const delayMs = previous.current === null ? 0 : previous.current === ask ? REFRESH_MS : DEBOUNCE_MS;
    previous.current = ask;
    if (!ask) {
      setOutcome({ ask, version });
      return;
    }
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => {
      ask(signal).then(
        (value) => signal.aborted || setOutcome({ ask, version, value }),
        (error: unknown) =>
          signal.aborted || setOutcome(({ value }) => ({ ask, version, value, error: error as Error })),
      );
    }, delayMs);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [ask, version]);

  const retry = useCallback(() => setAttempts((count) => count + 1), []);
  const loading = ask !== null && (outcome.ask !== ask || (outcome.error !== undefined && outcome.version !== version));
  return { value: ask ? outcome.value : undefined, loading, error: ask && !loading ? outcome.error : undefined, retry };
}
