import { useEffect, useRef, useState } from "preact/hooks";

import { type EventQuery, findEventTime } from "../../api/history";
import { rfc3339 } from "../../time/moments";
import { travel } from "../../time/travel";
import { useNarrowing } from "./narrowing";

/** Steps to the previous or the next event of the node, or of what is selected on it. */
export function EventSteps({ name, at }: { name: string; at: number | null }) {
  const { query, label } = useNarrowing(name);
  const [note, setNote] = useState<string | null>(null);
  const pending = useRef<AbortController>();
  useEffect(() => {
    setNote(null);
    return () => pending.current?.abort();
  }, [at, query]);

  async function step(direction: "earlier" | "later", bounds: EventQuery) {
    pending.current?.abort();
    const { signal } = (pending.current = new AbortController());
    try {
      const found = await findEventTime({ ...query, ...bounds }, signal);
      if (found === null) setNote(`There is no ${direction} event${label ? ` for ${label}` : ""}.`);
      else if (!signal.aborted) travel(found);
    } catch (error) {
      if (!signal.aborted) setNote(`${(error as Error).message} Try again.`);
    }
  }

  return (
    <div class="steps" onFocusOut={() => setNote(null)}>
      <button
        type="button"
        class="button"
        aria-label="Previous event"
        title="Previous event"
        onClick={() => void step("earlier", { to: at === null ? undefined : rfc3339(at), order: "newest" })}
      >
        ‹ Event
      </button>
      <button
        type="button"
        class="button"
        aria-label="Next event"
        title="Next event"
        disabled={at === null}
        onClick={() => void step("later", { from: rfc3339((at ?? 0) + 1) })}
      >
        Event ›
      </button>
      {note && (
        <p class="popover" role="status">
          {note}
        </p>
      )}
    </div>
  );
}
