import { useState } from "preact/hooks";

export interface Change {
  busy: boolean;
  /** Why the last attempt failed. */
  error: Error | null;
  run: (request: Promise<unknown>) => void;
}

/** Follows a request that changes something, and keeps its refusal. */
export function useChange(onDone?: () => void): Change {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Error | null>(null);
  function run(request: Promise<unknown>) {
    setBusy(true);
    setError(null);
    request
      .then(
        () => onDone?.(),
        (refusal: unknown) => setError(refusal as Error),
      )
      .finally(() => setBusy(false));
  }
  return { busy, error, run };
}
