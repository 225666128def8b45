import { useCallback, useState } from "preact/hooks";

import { type Alert, getAlert, listAlerts, listSilences, type Silence } from "../api/alerting";
import { Listed } from "../api/Listed";
import type { Listing } from "../api/paging";
import { usePolled } from "../api/useAnswerAt";
import { severityRank } from "../findings/findings";
import { Link } from "../routing/Link";
import { useLocation } from "../routing/location";
import { formatNumber } from "../ui/format";
import { ParamSwitch, useChoice } from "../ui/ParamChoice";
import { ParamField } from "../ui/ParamField";
import { AlertCard, type Standing, standingOf } from "./AlertCard";
import { AlertingSection } from "./AlertingSection";
import { REFRESH_MS, useAlertingStatus, useRenewal } from "./status";

const SHOWN = ["current", "resolved"] as const;
const CARDS_AT_FIRST = 20;
const GROUPS: Record<Standing, string> = {
  firing: "Firing",
  acknowledged: "Acknowledged",
  silenced: "Silenced",
  pending: "Pending",
  resolved: "Resolved",
};

interface Found extends Listing<Alert> {
  silences: Silence[];
  isResolved: boolean;
}

export function AlertsScreen() {
  const params = useLocation().searchParams;
  const [id, rule, node] = ["id", "rule", "node"].map((name) => params.get(name) ?? undefined);
  const isResolved = useChoice("show", SHOWN) === "resolved";
  const [pages, setPages] = useState(1);
  const ask = useCallback(
    async (signal: AbortSignal): Promise<Found> => {
      const state = isResolved ? (["resolved"] as const) : (["pending", "firing"] as const);
      const listing = id
        ? { items: [await getAlert(id, signal)], complete: true }
        : await listAlerts({ state: [...state], rule, node, limit: isResolved ? 100 : 1000 }, pages, signal);
      const isSilenced = listing.items.some(({ silenced_by }) => silenced_by.length > 0);
      const silences = isSilenced ? (await listSilences({ state: ["active"] }, signal)).items : [];
      return { ...listing, silences, isResolved };
    },
    [id, rule, node, isResolved, pages],
  );
  const answer = usePolled(ask, REFRESH_MS);
  const onChange = useRenewal(answer);
  const isLate = useAlertingStatus().value?.data.late;
  const seen = (field: "rule" | "node") =>
    [...new Set(answer.value?.data.items.flatMap((alert) => alert[field] ?? []))].sort();

  return (
    <AlertingSection>
      {id ? (
        <Link href="alerts">‹ All alerts</Link>
      ) : (
        <div class="filters">
          <ParamSwitch name="show" label="Show" choices={SHOWN} />
          <ParamField name="rule" label="Rule" placeholder="any" suggestions={seen("rule")} />
          <ParamField name="node" label="Node" placeholder="any" suggestions={seen("node")} />
        </div>
      )}
      <Listed what={id ? "that alert" : "the alerts"} answer={answer}>
        {(found) => (
          <>
            {found.items.length === 0 && (
              <p class="card">
                {(rule ?? node) ? (
                  "No alert matches. Clear a filter to see more."
                ) : found.isResolved ? (
                  "No alert has resolved yet."
                ) : (
                  <>
                    {isLate ? "Nothing is known to be firing." : "Nothing is firing or pending."} The{" "}
                    <Link href="alerts/rules">rules</Link> say what is watched.
                  </>
                )}
              </p>
            )}
            <Groups found={found} onChange={onChange} />
            {!found.complete && (
              <button type="button" class="text-button" onClick={() => setPages(pages + 1)}>
                These are the newest {formatNumber(found.items.length)}. Load older ones
              </button>
            )}
          </>
        )}
      </Listed>
    </AlertingSection>
  );
}

/** One flat list, so that a card keeps its open form when its alert moves to another group. */
function Groups({ found: { items, silences }, onChange }: { found: Found; onChange: () => void }) {
  const [most, setMost] = useState(CARDS_AT_FIRST);
  const parts = Object.entries(GROUPS).flatMap(([standing, title]) => {
    const alerts = items.filter((alert) => standingOf(alert) === standing).sort(byUrgency);
    if (alerts.length === 0) return [];
    return [
      <h2 key={standing}>
        {title} <span class="muted">· {formatNumber(alerts.length)}</span>
      </h2>,
      ...alerts
        .slice(0, most)
        .map((alert) => <AlertCard key={alert.id} alert={alert} silences={silences} onChange={onChange} />),
      alerts.length > most && (
        <button key={`more ${standing}`} type="button" class="text-button" onClick={() => setMost(2 * most)}>
          Show more of the other {formatNumber(alerts.length - most)}
        </button>
      ),
    ];
  });
  return parts.length > 0 ? <div class="incident-group">{parts}</div> : null;
}

function byUrgency(a: Alert, b: Alert): number {
  if (a.resolved_at && b.resolved_at) return Date.parse(b.resolved_at) - Date.parse(a.resolved_at);
  return severityRank(b.severity) - severityRank(a.severity) || a.id - b.id;
}
