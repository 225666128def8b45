import type { Assignment } from "../../api/types";
import { hasCpu } from "../../cpus/cpuset";

type Interval = Pick<Assignment, "subject" | "owned" | "start" | "end" | "ended_by_gap">;

/** The times in which a container owned a CPU, newest first. A restart or a resize begins an interval, but no tenure. */
export function tenuresOf(intervals: readonly Interval[], cpu: number): Interval[] {
  const tenures: Interval[] = [];
  for (const interval of intervals.toSorted((a, b) => Date.parse(b.start) - Date.parse(a.start))) {
    if (!hasCpu(interval.owned, cpu)) continue;
    const next = tenures.find(({ subject, start }) => subject === interval.subject && start === interval.end);
    if (next) next.start = interval.start;
    else tenures.push({ ...interval });
  }
  return tenures;
}
