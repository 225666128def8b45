import type { Acceptance, Assignment, CpuSet, NodeFinding, Severity } from "../../api/types";
import { accepts } from "../../findings/acceptances";
import { dashboardTime } from "../../live/clock";
import type { Period } from "../../time/span";

/** An unbroken time for which a container held some CPUs. `to` is infinite while it lasts. */
export interface Grant extends Period {
  subject: string;
  cpus: CpuSet;
  running: boolean;
  /** Whether it was only lost from sight at `to`. */
  endedByGap: boolean;
}

/** A time for which a finding was open, and either accepted or not throughout. */
export interface Alarm extends Period {
  finding: NodeFinding;
  mark: Severity | "accepted";
}

/** Joins the intervals of each grant. Those that run come last, to be drawn over a finished init container's. */
export function joinGrants(assignments: Assignment[]): Grant[] {
  const grants: Grant[] = [];
  const latest = new Map<string, Grant>();
  for (const each of assignments.toSorted((a, b) => Date.parse(a.start) - Date.parse(b.start))) {
    if (!each.owned) continue;
    const key = `${each.pod_uid} ${each.subject}`;
    const from = Date.parse(each.start);
    const to = each.end === null ? Infinity : Date.parse(each.end);
    const running = each.running !== false;
    const before = latest.get(key);
    if (before?.to === from && before.cpus === each.owned && before.running === running) {
      before.to = to;
      before.endedByGap = each.ended_by_gap;
    } else {
      const grant = { subject: each.subject, cpus: each.owned, from, to, running, endedByGap: each.ended_by_gap };
      grants.push(grant);
      latest.set(key, grant);
    }
  }
  return grants.sort((a, b) => Number(a.running) - Number(b.running));
}

/** A finding that never outlasted settling raised no alarm, and raises none in hindsight. */
export function alarmsOf(findings: NodeFinding[], acceptances: Acceptance[]): Alarm[] {
  return findings.flatMap((finding) => {
    if (finding.opened_at === null) return [];
    const end = finding.resolved_at === null ? Infinity : Date.parse(finding.resolved_at);
    const accepted = acceptances.filter((each) => accepts(each, finding.node, finding)).map(termOf);
    const alarms: Alarm[] = [];
    let from = Date.parse(finding.opened_at);
    do {
      const mark = accepted.some((term) => covers(term, from)) ? "accepted" : finding.severity;
      const to = Math.min(end, ...accepted.flatMap((term) => [term.from, term.to]).filter((edge) => edge > from));
      alarms.push({ finding, mark, from, to });
      from = to;
    } while (from < end);
    return alarms;
  });
}

/** One that is still in force has no end yet. */
function termOf({ accepted_at, withdrawn_at, expires_at }: Acceptance): Period {
  const to = Date.parse(withdrawn_at ?? expires_at);
  return { from: Date.parse(accepted_at), to: withdrawn_at === null && to > dashboardTime() ? Infinity : to };
}

export function covers({ from, to }: Period, moment: number): boolean {
  return from <= moment && moment < to;
}

export function overlaps(a: Period, b: Period): boolean {
  return a.from < b.to && b.from < a.to;
}
