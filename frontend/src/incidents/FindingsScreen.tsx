import "./incidents.css";

import { useCallback, useState } from "preact/hooks";

import { Answered, AsOf } from "../api/Answered";
import { listIncidents, listUnchecked } from "../api/diagnosis";
import type { Incident, UncheckedRules } from "../api/types";
import { type AskAt, useAnswerAt } from "../api/useAnswerAt";
import type { PageProps } from "../app/page";
import { isNote, worstFirst } from "../findings/findings";
import { useLocation } from "../routing/location";
import { useRights } from "../session/rights";
import { rfc3339 } from "../time/moments";
import { RANGES } from "../time/span";
import { formatNumber } from "../ui/format";
import { ParamSwitch, useChoice } from "../ui/ParamChoice";
import { ParamField } from "../ui/ParamField";
import { useTitle } from "../ui/useTitle";
import { IncidentCard } from "./IncidentCard";
import { UncheckedList } from "./UncheckedList";

const REFRESH_MS = 4000;
const UNCHECKED_REFRESH_MS = 30_000;
const CARDS_AT_FIRST = 50;
const SHOWN = ["open", "resolved"] as const;

export function FindingsScreen({ time: { at, range } }: PageProps) {
  useTitle("Findings");
  const params = useLocation().searchParams;
  const [selector, node, code] = ["selector", "node", "code"].map((name) => params.get(name) ?? undefined);
  const resolved = useChoice("show", SHOWN) === "resolved";
  const askIncidents = useCallback<AskAt<Incident[]>>(
    (at, signal) => {
      const from = at ? rfc3339(Date.parse(at) - RANGES[range]) : `-${range}`;
      const when = resolved ? { from, to: at, state: ["resolved" as const] } : { at };
      return listIncidents({ ...when, selector, node }, signal);
    },
    [resolved, range, selector, node],
  );
  const askUnchecked = useCallback<AskAt<UncheckedRules[]>>(
    (at, signal) => listUnchecked({ at, selector, node }, signal),
    [selector, node],
  );
  const incidents = useAnswerAt(askIncidents, at, REFRESH_MS);
  const { seeAll, operate } = useRights();
  const unchecked = useAnswerAt(seeAll ? askUnchecked : null, at, UNCHECKED_REFRESH_MS);
  const mayAccept = at === null && operate;
  const onChange = mayAccept ? incidents.retry : null;
  const codes = [...new Set(incidents.value?.data.flatMap(({ codes }) => codes))].sort();
  const isNarrowed = Boolean(selector ?? node ?? code);

  return (
    <div class="page">
      <div class="wide page-head">
        <h1>Findings</h1>
        <AsOf answer={incidents} />
      </div>
      <div class="wide filters">
        <ParamSwitch name="show" label="Show" choices={SHOWN} />
        <ParamField name="code" label="Code" placeholder="any" suggestions={codes} />
        <ParamField name="node" label="Node" placeholder="any" />
        <ParamField name="selector" label="Labels" placeholder="such as pool=ran" />
      </div>
      <Answered what="the findings" answer={incidents}>
        {(all) => {
          const shown = all.filter(({ codes }) => !code || codes.includes(code));
          const open = worstFirst(shown.filter(({ state }) => state === "open"));
          const alarms = open.filter((incident) => !isNote(incident));
          if (resolved) {
            const title = `Resolved, and open in the ${range.replace(/\d+/, "$& ")} before`;
            return <Group title={title} incidents={shown} empty="None." onChange={null} />;
          }
          const quiet = `No alarms ${isNarrowed ? "match" : "among what could be checked"}.`;
          return (
            <>
              <Group title="Needs attention" incidents={alarms} empty={quiet} onChange={onChange} />
              <Group title="Accepted" incidents={shown.filter((one) => one.state === "accepted")} onChange={onChange} />
              <Group title="Notes" incidents={open.filter(isNote)} onChange={onChange} />
            </>
          );
        }}
      </Answered>
      <aside>
        {seeAll ? (
          <Answered what="what could not be checked" answer={unchecked}>
            {(gaps) => <UncheckedList gaps={gaps.filter(({ codes }) => !code || codes.includes(code))} />}
          </Answered>
        ) : (
          <p class="card">
            These are the findings about your namespaces. A node’s page says what could not be checked there.
          </p>
        )}
      </aside>
    </div>
  );
}

interface GroupProps {
  title: string;
  incidents: Incident[];
  /** Without it, an empty group is left out. */
  empty?: string;
  onChange: (() => void) | null;
}

function Group({ title, incidents, empty, onChange }: GroupProps) {
  const [most, setMost] = useState(CARDS_AT_FIRST);
  if (incidents.length === 0 && !empty) return null;
  return (
    <section class="incident-group" aria-label={title}>
      <h2>
        {title} <span class="muted">· {formatNumber(incidents.length)}</span>
      </h2>
      {incidents.length === 0 && <p class="card">{empty}</p>}
      {incidents.slice(0, most).map((incident) => (
        <IncidentCard key={incident.id} incident={incident} onChange={onChange} />
      ))}
      {incidents.length > most && (
        <button type="button" class="text-button" onClick={() => setMost(2 * most)}>
          Show more of the other {formatNumber(incidents.length - most)}
        </button>
      )}
    </section>
  );
}
