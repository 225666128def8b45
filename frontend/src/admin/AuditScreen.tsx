import { useCallback, useState } from "preact/hooks";

import { type AuditEntry, listAudit } from "../api/access";
import { encodeQuery } from "../api/http";
import { Listed } from "../api/Listed";
import { usePolled } from "../api/useAnswerAt";
import { useLocation } from "../routing/location";
import { When } from "../time/Moment";
import { ParamChoice, useChoice } from "../ui/ParamChoice";
import { ParamField } from "../ui/ParamField";
import { Records } from "../ui/Records";
import { AdminSection, REFRESH_MS } from "./AdminSection";

const OUTCOMES = ["any", "done", "refused", "failed"] as const;

export function AuditScreen() {
  const params = useLocation().searchParams;
  const [actor, action, from] = ["actor", "action", "from"].map((name) => params.get(name) ?? undefined);
  const chosen = useChoice("outcome", OUTCOMES);
  const outcome = chosen === "any" ? undefined : chosen;
  const [pages, setPages] = useState(1);
  const ask = useCallback(
    (signal: AbortSignal) => listAudit({ actor, action, outcome: outcome && [outcome], from }, pages, signal),
    [actor, action, outcome, from, pages],
  );
  const answer = usePolled(ask, REFRESH_MS);
  const seen = (field: "actor" | "action") =>
    [...new Set(answer.value?.data.items.flatMap((entry) => entry[field] ?? []))].sort();
  const query = encodeQuery({ actor, action, outcome, from });

  return (
    <AdminSection>
      <div class="filters">
        <a href={`api/v1/audit/?format=csv${query && `&${query}`}`}>Download as CSV</a>
        <ParamField name="actor" label="Who" placeholder="anyone" suggestions={seen("actor")} />
        <ParamField name="action" label="Action" placeholder="any" suggestions={seen("action")} />
        <ParamField name="from" label="Since" placeholder="such as -7d" />
        <ParamChoice name="outcome" label="Outcome" choices={OUTCOMES} />
      </div>
      <Listed what="the audit log" answer={answer}>
        {({ items, complete }) => (
          <>
            <Records
              label="Audit log"
              items={items}
              empty={query ? "Nothing matches. Clear a filter to see more." : "Nothing has been changed yet."}
              columns={{
                When: ({ at }) => <When at={at} />,
                Who: ({ actor, address }) => (
                  <>
                    {actor ?? <span class="muted">not signed in</span>}
                    <small>{address}</small>
                  </>
                ),
                Action: ({ action, outcome }) => (
                  <>
                    <span class="unbroken">{action}</span>{" "}
                    {outcome !== "done" && <span class="badge warning">{outcome}</span>}
                  </>
                ),
                On: ({ target }) => target,
                Details: describeDetails,
              }}
            />
            {!complete && (
              <button type="button" class="text-button" onClick={() => setPages(pages + 1)}>
                Show older entries
              </button>
            )}
          </>
        )}
      </Listed>
    </AdminSection>
  );
}

function describeDetails({ details }: AuditEntry) {
  // As JSON, a value with a line break cannot pass for further fields.
  const fields = Object.entries(details).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return fields.length > 0 && <code>{fields.join(", ")}</code>;
}
