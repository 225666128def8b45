import { useCallback, useEffect, useState } from "preact/hooks";

import { type Delivery, listDeliveries, testReceiver } from "../api/alerting";
import { usePolled } from "../api/useAnswerAt";
import { Action } from "../forms/Action";

const FOLLOW_MS = 1000;

/** A test goes the way of every message, so the button follows it until it has arrived or failed. */
export function TestButton({ receiver, onDone }: { receiver: number; onDone: () => void }) {
  const [test, setTest] = useState<Delivery>();
  const id = test?.state === "waiting" ? test.id : undefined;
  const ask = useCallback((signal: AbortSignal) => listDeliveries({ id }, 1, signal), [id]);
  const latest = usePolled(id ? ask : null, FOLLOW_MS).value?.data.items[0];
  useEffect(() => {
    if (latest && latest.id === id) setTest(latest);
  }, [latest, id]);
  return (
    <>
      <Action send={() => testReceiver(receiver).then(setTest)} onDone={onDone}>
        Send a test
      </Action>
      <p class="test-outcome" role="status">
        {test?.state === "waiting" && <span class="muted">The test is on its way…</span>}
        {test?.state === "delivered" && <span class="all-clear">The test was delivered.</span>}
        {test?.state === "failed" && <span class="field-error">The test failed. {test.error}</span>}
      </p>
    </>
  );
}
