import { useState } from "preact/hooks";

import { type Alert, type Silence, withdrawAcknowledgement } from "../api/alerting";
import { CodeLink } from "../findings/CodeLink";
import { MarkIcon } from "../findings/MarkIcon";
import { Prose } from "../findings/Prose";
import { Action } from "../forms/Action";
import { Age } from "../live/Age";
import { PodLink } from "../pod/PodLink";
import { Link } from "../routing/Link";
import { withParams } from "../routing/routes";
import { useRights } from "../session/rights";
import { When } from "../time/Moment";
import { plural } from "../ui/format";
import { AcknowledgeForm } from "./AcknowledgeForm";
import { ChangesBefore } from "./ChangesBefore";
import { Place } from "./Place";
import { SilenceAlertForm } from "./SilenceForms";

export type Standing = Alert["state"] | "acknowledged" | "silenced";

export function standingOf({ state, silenced_by, acknowledgement }: Alert): Standing {
  if (state !== "firing") return state;
  return silenced_by.length > 0 ? "silenced" : acknowledgement ? "acknowledged" : state;
}

interface Props {
  alert: Alert;
  silences: Silence[];
  onChange: () => void;
}

export function AlertCard({ alert, silences, onChange }: Props) {
  const { id, state, severity, rule, acknowledgement } = alert;
  const [form, setForm] = useState<"acknowledge" | "silence" | null>(null);
  const closing = {
    onCancel: () => setForm(null),
    onDone: () => {
      setForm(null);
      onChange();
    },
  };
  const mayAct = useRights().operate && state !== "resolved";
  const standing = standingOf(alert);
  const mark = state === "resolved" ? "accepted" : state === "pending" ? "settling" : severity;
  return (
    <article class="card incident alert" data-mark={mark} data-standing={standing}>
      <header>
        <h3>
          <MarkIcon mark={mark} label={state === "firing" ? severity : state} /> {alert.title}{" "}
          <span class="muted">·</span> <Place alert={alert} />
        </h3>
        {mayAct && !form && (
          <div class="actions">
            {state === "firing" && !acknowledgement && (
              <button type="button" class="button" onClick={() => setForm("acknowledge")}>
                Acknowledge…
              </button>
            )}
            <button type="button" class="button" onClick={() => setForm("silence")}>
              Silence…
            </button>
          </div>
        )}
      </header>
      <p class="meta">
        {severity}
        {alert.escalated_from && `, was ${alert.escalated_from}`} · rule{" "}
        <Link href={withParams("alerts", { rule })}>{rule}</Link> ·{" "}
        {alert.finding ? <CodeLink code={alert.code} /> : alert.code} · since <When at={alert.since} /> (
        <Age since={Date.parse(alert.since)} /> ago) · <Link href={`alerts?id=${id}`}>link</Link>
      </p>
      <p class="typed">
        <Prose text={alert.message} />
      </p>
      <Course alert={alert} />
      {acknowledgement && (
        <div class="acceptance">
          <p>
            Acknowledged by {acknowledgement.by} at <When at={acknowledgement.at} />
            {acknowledgement.comment && <span class="typed">: {acknowledgement.comment}</span>}
          </p>
          {mayAct && (
            <Action send={() => withdrawAcknowledgement(id)} onDone={onChange}>
              Withdraw
            </Action>
          )}
        </div>
      )}
      {silences
        .filter((silence) => alert.silenced_by.includes(silence.id))
        .map(({ id, created_by, expires_at, comment }) => (
          <div key={id} class="acceptance">
            <p>
              <Link href="alerts/silences">Silenced</Link> by {created_by} until <When at={expires_at} />:{" "}
              <span class="typed">{comment}</span>
            </p>
          </div>
        ))}
      {mayAct && form === "acknowledge" && <AcknowledgeForm id={id} {...closing} />}
      {mayAct && form === "silence" && <SilenceAlertForm alert={alert} {...closing} />}
      <details open={standing === "firing"}>
        <summary>What to do{alert.holders.length > 0 && ", and who holds the CPUs"}</summary>
        <div class="incident-details">
          <p class="typed">{alert.remedy}</p>
          <Holders alert={alert} />
        </div>
      </details>
      <ChangesBefore alert={alert} />
    </article>
  );
}

/** Why it is in its state, where that is not plain. */
function Course({ alert: { state, stale, clear_since, resolved_at, resolution } }: { alert: Alert }) {
  if (resolved_at) {
    return (
      <p class="typed course">
        Resolved at <When at={resolved_at} />. {resolution}
      </p>
    );
  }
  if (stale)
    return <p class="course">Its data has stopped. This is the last known state, and it stays until there is more.</p>;
  if (clear_since) {
    return (
      <p class="course">
        Clear for <Age since={Date.parse(clear_since)} />. It resolves if that lasts.
      </p>
    );
  }
  return state === "pending" ? <p class="course">It fires if this lasts as long as its rule asks.</p> : null;
}

function Holders({ alert: { holders, other_holders, node } }: { alert: Alert }) {
  if (holders.length === 0) return null;
  return (
    <ul aria-label="Who holds the CPUs">
      {holders.map(({ name, count, cpus }) => (
        <li key={name}>
          {node ? <PodLink subject={name} node={node} /> : name}{" "}
          <span class="muted">
            holds {plural(count, "CPU")}
            {cpus && <Prose text={`: ${cpus}`} />}
          </span>
        </li>
      ))}
      {other_holders > 0 && <li class="muted">and {plural(other_holders, "other")}</li>}
    </ul>
  );
}
