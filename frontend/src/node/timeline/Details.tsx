import type { NodeEvent } from "../../api/types";
import { hasCpu } from "../../cpus/cpuset";
import { markedCpus } from "../../findings/findings";
import { MarkIcon } from "../../findings/MarkIcon";
import { formatClock, formatMoment } from "../../time/moments";
import { formatDuration } from "../../ui/format";
import { covers, overlaps } from "./periods";
import type { History } from "./useHistory";

const MOST_LISTED = 4;

/** What is under the pointer. `cpu` is null over the marks, which count within `reachMs` of it. */
export interface Spot {
  at: number;
  cpu: number | null;
  reachMs: number;
}

export function eventsNear({ events }: History, { at, reachMs }: Spot): NodeEvent[] {
  return events.filter((event) => Math.abs(Date.parse(event.at) - at) <= reachMs);
}

export function Details({ history, spot }: { history: History; spot: Spot }) {
  const { at, cpu, reachMs } = spot;
  const inGap = history.gaps.some((gap) => covers(gap, at));
  const alarms = history.alarms.filter((alarm) =>
    cpu === null
      ? overlaps(alarm, { from: at - reachMs, to: at + reachMs })
      : !inGap && covers(alarm, at) && hasCpu(markedCpus(alarm.finding), cpu),
  );
  const events = cpu === null ? eventsNear(history, spot) : [];
  const more = Math.max(0, alarms.length - MOST_LISTED) + Math.max(0, events.length - MOST_LISTED);
  return (
    <>
      <p>
        {cpu !== null && <b>CPU {cpu} · </b>}
        <span class="muted">{formatMoment(at)}</span>
      </p>
      {inGap ? <p class="unknown">No data</p> : cpu !== null && <CpuThen history={history} cpu={cpu} at={at} />}
      {alarms.slice(0, MOST_LISTED).map(({ finding, mark, from, to }) => (
        <p key={`${finding.id} ${from}`}>
          <MarkIcon mark={mark} /> {finding.title}
          <br />
          <span class="muted">
            {mark === "accepted" && "accepted "}
            {describeOpen(from, to)}
          </span>
        </p>
      ))}
      {events.slice(0, MOST_LISTED).map((event) => (
        <p key={event.id}>
          <span class="muted">{formatClock(Date.parse(event.at))}</span> {event.message}
        </p>
      ))}
      {more > 0 && <p class="muted">and {more} more</p>}
    </>
  );
}

function CpuThen({ history, cpu, at }: { history: History; cpu: number; at: number }) {
  const grants = history.grants.filter((grant) => covers(grant, at) && hasCpu(grant.cpus, cpu));
  const column = history.columns.find((each) => covers(each, at));
  const [mean = 255, peak = 255] = [column?.mean[cpu], column?.peak[cpu]];
  return (
    <>
      {grants.length === 0 && <p>No grant on record</p>}
      {grants.toReversed().map(({ subject, running, to, endedByGap }) => (
        <p key={subject}>
          {subject} {!running && "(not running) "}
          <span class="muted">
            {to === Infinity ? "still holds it" : `${endedByGap ? "at least " : ""}until ${formatMoment(to)}`}
          </span>
        </p>
      ))}
      <p class="muted">
        {mean > 100 ? "Load unknown" : `Load ${mean}%, peak ${peak}%, over ${formatDuration(history.stepMs / 1000)}`}
      </p>
    </>
  );
}

function describeOpen(from: number, to: number): string {
  return `from ${formatMoment(from)}, ${to === Infinity ? "still open" : `for ${formatDuration((to - from) / 1000)}`}`;
}
