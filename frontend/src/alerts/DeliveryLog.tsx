import { useCallback, useState } from "preact/hooks";

import { type Delivery, listDeliveries } from "../api/alerting";
import { Listed } from "../api/Listed";
import { usePolled } from "../api/useAnswerAt";
import { Link } from "../routing/Link";
import { useLocation } from "../routing/location";
import { When } from "../time/Moment";
import { plural } from "../ui/format";
import { ParamChoice, useChoice } from "../ui/ParamChoice";
import { ParamField } from "../ui/ParamField";
import { Records } from "../ui/Records";
import { REFRESH_MS } from "./status";

const STATES = ["any", "waiting", "delivered", "failed"] as const;

export function DeliveryLog({ receivers }: { receivers: string[] }) {
  const receiver = useLocation().searchParams.get("receiver") ?? undefined;
  const state = useChoice("state", STATES);
  const [pages, setPages] = useState(1);
  const ask = useCallback(
    (signal: AbortSignal) => listDeliveries({ receiver, state: state === "any" ? undefined : [state] }, pages, signal),
    [receiver, state, pages],
  );
  return (
    <>
      <div class="filters">
        <h2>Delivery log</h2>
        <ParamField name="receiver" label="Receiver" placeholder="any" suggestions={receivers} />
        <ParamChoice name="state" label="State" choices={STATES} />
      </div>
      <Listed what="the delivery log" answer={usePolled(ask, REFRESH_MS)}>
        {({ items, complete }) => (
          <>
            <Records
              label="Delivery log"
              items={items}
              empty={receiver || state !== "any" ? "No message matches." : "Nothing has been sent yet."}
              columns={{
                Created: ({ created_at }) => <When at={created_at} />,
                To: ({ receiver }) => receiver,
                Message: ({ summary, kind, alerts, id }) => (
                  <>
                    {alerts.length === 1 ? <Link href={`alerts?id=${alerts.join()}`}>{summary}</Link> : summary}
                    <small>
                      {kind} · {id}
                    </small>
                  </>
                ),
                Outcome: (delivery) => <Outcome delivery={delivery} />,
              }}
            />
            {!complete && (
              <button type="button" class="text-button" onClick={() => setPages(pages + 1)}>
                Show older messages
              </button>
            )}
          </>
        )}
      </Listed>
    </>
  );
}

function Outcome({ delivery: { state, attempts, error, next_attempt_at } }: { delivery: Delivery }) {
  return (
    <>
      <span class={state === "delivered" ? "all-clear" : error ? "badge warning" : "badge"}>{state}</span>
      {(attempts > 1 || error) && ` after ${plural(attempts, "attempt")}`}
      {error && <small>{state === "delivered" ? `Before that: ${error}` : error}</small>}
      {error && next_attempt_at && (
        <small>
          Next at <When at={next_attempt_at} />
        </small>
      )}
    </>
  );
}
