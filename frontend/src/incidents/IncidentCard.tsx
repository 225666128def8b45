import { useState } from "preact/hooks";

import type { Incident, NodeFinding } from "../api/types";
import { CodeLink, CodeLinks } from "../findings/CodeLink";
import { isNote } from "../findings/findings";
import { MarkIcon } from "../findings/MarkIcon";
import { Prose } from "../findings/Prose";
import { NodeLink } from "../fleet/NodeLinks";
import { Age } from "../live/Age";
import { Moment } from "../time/Moment";
import { Command } from "../ui/Command";
import { plural } from "../ui/format";
import { groupBy } from "../ui/groupBy";
import { Some } from "../ui/Some";
import { AcceptForm, Acceptances } from "./Accepting";
import { EventList } from "./EventList";

interface Props {
  incident: Incident;
  /** Called after accepting or withdrawing. Null for a user, or a moment, that cannot. */
  onChange: (() => void) | null;
}

export function IncidentCard({ incident, onChange }: Props) {
  const { state, severity, workload, nodes, findings } = incident;
  const [accepting, setAccepting] = useState(false);
  const mark = state === "open" ? severity : "accepted";
  const [firstSeen, lastSeen] = [Date.parse(incident.first_seen), Date.parse(incident.last_seen)];
  const confirm = findings[0]?.confirm;
  return (
    <article class="card incident" data-mark={mark} data-code={incident.code}>
      <header>
        <h3>
          <MarkIcon mark={mark} label={state === "resolved" ? state : undefined} /> {incident.title}{" "}
          <span class="muted scope">
            {workload && `${workload} · `}
            <span class="unbroken">{plural(nodes.length, "node")}</span>
          </span>
        </h3>
        {onChange && state === "open" && !accepting && (
          <button type="button" class="button" onClick={() => setAccepting(true)}>
            Accept…
          </button>
        )}
      </header>
      <p class="meta">
        {isNote(incident) ? "note" : severity} · <CodeLinks codes={incident.codes} /> · first seen{" "}
        <Moment at={firstSeen} /> (<Age since={firstSeen} /> ago) · last seen <Moment at={lastSeen} />
      </p>
      <Some items={groupBy(findings, ({ node }) => node)} most={3} class="on-nodes">
        {([, onNode]) => <OnNode findings={onNode} incident={incident} />}
      </Some>
      <Acceptances findings={findings} onChange={onChange} />
      {onChange && accepting && state === "open" && (
        <AcceptForm findings={findings} onChange={onChange} onClose={() => setAccepting(false)} />
      )}
      <details open={state === "open" && severity === "critical"}>
        <summary>What to do, and what changed</summary>
        <div class="incident-details">
          <div>
            <p>{incident.remedy}</p>
            {confirm && (
              <Command
                label={nodes.length > 1 ? `For ${nodes[0] ?? ""}, confirm with` : "Confirm with"}
                text={confirm}
              />
            )}
          </div>
          <div>
            <p class="meta">Just before, on {nodes[0]}</p>
            <EventList events={incident.changes_before} empty="Nothing is on record in the 10 minutes before." />
          </div>
        </div>
      </details>
    </article>
  );
}

function OnNode({ findings, incident }: { findings: [NodeFinding, ...NodeFinding[]]; incident: Incident }) {
  const { node, simulated, id, resolved_at, opened_at } = findings[0];
  return (
    <>
      <NodeLink node={node} simulated={simulated} params={{ finding: id, at: resolved_at && opened_at }} />
      <Some items={findings} most={3}>
        {({ code, message, subjects, acceptance }) => (
          <>
            <Prose text={message} subjects={subjects} node={node} />{" "}
            {incident.codes.length > 1 && (
              <small>
                <CodeLink code={code} />
              </small>
            )}{" "}
            {acceptance && incident.state === "open" && <span class="badge">accepted</span>}
          </>
        )}
      </Some>
    </>
  );
}
