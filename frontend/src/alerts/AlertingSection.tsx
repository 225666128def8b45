import type { ComponentChildren } from "preact";

import type { AlertingStatus } from "../api/alerting";
import { Failure } from "../api/Failure";
import { Section } from "../app/Section";
import { Age } from "../live/Age";
import { Link } from "../routing/Link";
import { useRights } from "../session/rights";
import { formatNumber, plural } from "../ui/format";
import { useAlertingStatus } from "./status";

const MOST_NAMED = 5;
const TABS = {
  alerts: "Alerts",
  "alerts/rules": "Rules",
  "alerts/receivers": "Receivers",
  "alerts/silences": "Silences",
};

/** Every page about alerts starts by saying whether one would arrive. */
export function AlertingSection({ aside, children }: { aside?: ComponentChildren; children: ComponentChildren }) {
  const { value, error, retry } = useAlertingStatus();
  return (
    <Section title="Alerting" tabs={TABS} aside={aside}>
      {error ? (
        <Failure what="whether alerting works" error={error} retry={retry} />
      ) : (
        value && <Health status={value.data} />
      )}
      {children}
    </Section>
  );
}

function Health({ status }: { status: AlertingStatus }) {
  const { evaluated_at, waiting_deliveries, oldest_waiting_at, failed_deliveries, heartbeat, unheard_rules } = status;
  const problems = [...status.problems];
  if (status.file_problem)
    problems.push(`The alerts file has a mistake, so it changed nothing: ${status.file_problem}`);
  if (heartbeat?.problem) problems.push(`The heartbeat is not getting through. ${heartbeat.problem}`);
  return (
    <section class="alerting-health" aria-label="Health of alerting">
      {problems.length > 0 && (
        <div class={`notice ${status.late ? "critical" : "warning"}`}>
          <strong role="alert">
            {status.late ? "Alerting has stopped: no alert starts or ends." : "Alerts may not arrive."}
          </strong>
          <ul>
            {problems.map((problem) => (
              <li key={problem} class="typed">
                {problem}
              </li>
            ))}
          </ul>
        </div>
      )}
      {unheard_rules.length > 0 && <Unheard rules={unheard_rules} />}
      <p class="muted">
        {evaluated_at ? <Ago before="Rules evaluated" at={evaluated_at} /> : "The rules have not been evaluated yet"}
        {status.runs_in === "celery" && " by Celery"} ·{" "}
        {oldest_waiting_at ? (
          <Link href="alerts/receivers?state=waiting">
            <Ago before={`${plural(waiting_deliveries, "message")} waiting, the oldest from`} at={oldest_waiting_at} />
          </Link>
        ) : (
          "no message is waiting"
        )}
        {failed_deliveries > 0 && (
          <>
            {" · "}
            <Link href="alerts/receivers?state=failed">{formatNumber(failed_deliveries)} failed in the last day</Link>
          </>
        )}
        {heartbeat && " · "}
        {heartbeat && (heartbeat.sent_at ? <Ago before="heartbeat sent" at={heartbeat.sent_at} /> : "no heartbeat yet")}
      </p>
    </section>
  );
}

function Unheard({ rules }: { rules: string[] }) {
  const { administer } = useRights();
  const named = rules.slice(0, MOST_NAMED).join(", ") + (rules.length > MOST_NAMED ? " and more" : "");
  return (
    <p class="notice warning">
      <strong role="alert">Nobody would hear of {plural(rules.length, "rule")}:</strong> {named}.{" "}
      {administer ? (
        <Link href="alerts/receivers?edit=new">Add a default receiver</Link>
      ) : (
        "Ask an admin for a default receiver"
      )}
      , or <Link href="alerts/rules">give each rule one</Link> that is turned on.
    </p>
  );
}

function Ago({ before, at }: { before: string; at: string }) {
  return (
    <>
      {before} <Age since={Date.parse(at)} /> ago
    </>
  );
}
