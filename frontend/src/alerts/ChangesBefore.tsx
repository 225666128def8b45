import { useMemo, useState } from "preact/hooks";

import type { Alert } from "../api/alerting";
import { Failure } from "../api/Failure";
import { type EventQuery, listEvents } from "../api/history";
import { useAnswer } from "../api/useAnswer";
import { EventList } from "../incidents/EventList";
import { When } from "../time/Moment";
import { rfc3339 } from "../time/moments";
import { paramsOf } from "./Place";

const MOST_LISTED = 10;

/** The events that led up to an alert. They are asked for on opening, since a page may have hundreds of alerts. */
export function ChangesBefore({ alert }: { alert: Alert }) {
  const { node, since } = alert;
  const [isOpen, setOpen] = useState(false);
  const { selector } = paramsOf(alert);
  const ask = useMemo(() => {
    // Over many nodes, only what took or freed CPUs is of interest.
    const where: EventQuery =
      node === null ? { selector, kind: ["cpus-granted", "cpus-released", "resized"] } : { node };
    const query = { ...where, to: rfc3339(Date.parse(since) + 1), order: "newest", limit: MOST_LISTED } as const;
    return (signal: AbortSignal) => listEvents(query, signal);
  }, [node, selector, since]);
  const { value, error, retry } = useAnswer(isOpen ? ask : null);
  return (
    <details class="changes-before" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>What changed before</summary>
      <p class="meta">
        On {node ?? "its nodes"}, newest first, up to <When at={since} />, when this began
      </p>
      {error && <Failure what="the events" error={error} retry={retry} />}
      {value ? (
        <EventList events={value.items} empty="No earlier change is on record." withNodes={node === null} />
      ) : (
        !error && <p class="muted">Loading…</p>
      )}
    </details>
  );
}
