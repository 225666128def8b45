import { Moment, MomentLink } from "../../time/Moment";
import type { Period } from "../../time/span";
import { AsTable } from "../../ui/AsTable";
import { type Alarm, type Grant, overlaps } from "./periods";
import type { History } from "./useHistory";

/** The timeline's bands, findings and gaps, newest first. */
export function HistoryTable({ history, span }: { history: History; span: Period }) {
  const rows = () =>
    [
      ...history.grants.map((grant) => ({ ...grant, what: describeGrant(grant) })),
      ...history.alarms.map((alarm) => ({ ...alarm, what: describeAlarm(alarm), cpus: alarm.finding.cpus })),
      ...history.gaps.map((gap) => ({ ...gap, what: "No data", cpus: "" })),
    ]
      .filter((period) => overlaps(period, span))
      .sort((a, b) => b.from - a.from)
      .map(({ what, cpus, from, to }) => [
        what,
        cpus,
        from < span.from ? (
          "before this range"
        ) : (
          <MomentLink at={from}>
            <Moment at={from} />
          </MomentLink>
        ),
        to === Infinity ? "now" : <Moment at={to} />,
      ]);
  return <AsTable label="The timeline" headings={["What", "CPUs", "From", "Until"]} rows={rows} />;
}

function describeGrant({ subject, running }: Grant): string {
  return `Held by ${subject}${running ? "" : " (not running)"}`;
}

function describeAlarm({ finding, mark }: Alarm): string {
  return `${finding.title} (${mark === "info" ? "note" : mark})`;
}
