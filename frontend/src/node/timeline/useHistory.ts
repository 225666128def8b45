import { useMemo, useRef } from "preact/hooks";

import { listAcceptances } from "../../api/diagnosis";
import { listAssignments, listEvents, listFindings } from "../../api/history";
import type { NodeEvent, TrackedNode } from "../../api/types";
import { type Answer, useAnswer } from "../../api/useAnswer";
import { countCpus } from "../../cpus/cpuset";
import { lastHeard, type Load } from "../../cpus/load";
import { isSilent } from "../../findings/findings";
import type { LiveNode } from "../../live/reduceNode";
import { useRights } from "../../session/rights";
import { rfc3339, SECOND } from "../../time/moments";
import type { Period, Span } from "../../time/span";
import { type Alarm, alarmsOf, type Grant, joinGrants } from "./periods";
import { periodEnding, type Usage, useUsage } from "./useUsage";

/** History calls it a gap after this long without a message. */
export const GAP_MS = 30 * SECOND;

interface Changes {
  grants: Grant[];
  alarms: Alarm[];
  events: NodeEvent[];
  /** False when the period holds more than is fetched. The oldest are then missing. */
  complete: boolean;
  /** What was asked for. It has no end when it reaches the present. */
  period: Period;
}

export type History = Changes & Usage;

/** Changes with anything that history records, and not with the counters that a document also carries. */
export function revisionOf(node: TrackedNode | undefined): string {
  return JSON.stringify([
    node?.topology?.online,
    node?.managers,
    node?.deleted,
    node?.containers.map((each) => [
      each.subject,
      each.id,
      each.running,
      each.declared,
      each.owned,
      each.admitted,
      each.enforced,
    ]),
    node?.findings.map(({ id, state, severity, cpus, acceptance }) => [id, state, severity, cpus, acceptance?.id]),
  ]);
}

/** What the timeline draws. It is fetched again when the feed tells of a change, never on a timer. */
export function useHistory(
  node: TrackedNode | undefined,
  span: Span,
  revision: string,
  live: LiveNode | undefined,
  reconnections: number,
): Answer<History> {
  const { seeAll } = useRights();
  const name = node?.name;
  const end = span.follows ? null : span.to;
  const length = span.to - span.from;
  const ask = useMemo(
    () => (name ? (signal: AbortSignal) => readChanges(name, end, length, seeAll, signal) : null),
    [name, end, length, seeAll],
  );
  const silentSince = live?.node && isSilent(live.node) ? lastHeard(live.node, live.load) : null;
  // Only these can bring a gap or end one.
  const presence = [reconnections, silentSince, useResumptions(live?.load)].join();
  const changes = useAnswer(ask, end === null ? presence + revision : "");
  const usage = useUsage(name, countCpus(node?.topology?.online ?? ""), end, length, presence, live?.load);

  return {
    value: useMemo(
      () =>
        changes.value &&
        usage.value && { ...changes.value, ...usage.value, gaps: withSilence(usage.value.gaps, silentSince) },
      [changes.value, usage.value, silentSince],
    ),
    loading: changes.loading || usage.loading,
    error: changes.error ?? usage.error,
    retry() {
      changes.retry();
      usage.retry();
    },
  };
}

async function readChanges(
  node: string,
  end: number | null,
  length: number,
  seeAll: boolean,
  signal: AbortSignal,
): Promise<Changes> {
  const { from } = periodEnding(end, length);
  const query = { node, from: rfc3339(from), to: end === null ? undefined : rfc3339(end) };
  const [assignments, findings, events, acceptances] = await Promise.all([
    listAssignments({ ...query, exclusive: true }, signal),
    listFindings(query, signal),
    listEvents({ ...query, order: "newest" }, signal),
    seeAll ? listAcceptances({ node, include_ended: true }, signal) : [],
  ]);
  return {
    grants: joinGrants(assignments.items),
    alarms: alarmsOf(findings.items, acceptances),
    events: events.items,
    complete: assignments.complete && findings.complete && events.complete,
    period: { from, to: end ?? Infinity },
  };
}

/** A node can be called silent before its gap begins, and nothing more will be heard to say that it has. */
export function withSilence(gaps: Period[], silentSince: number | null): Period[] {
  return silentSince === null || gaps.at(-1)?.to === Infinity
    ? gaps
    : [...gaps, { from: silentSince + GAP_MS, to: Infinity }];
}

/** Counts the times that samples came again after a gap, which may be too short for the node to be called silent. */
function useResumptions(sample: Load | undefined): number {
  const seen = useRef({ at: Infinity, count: 0 });
  if (sample) {
    const at = Date.parse(sample.observedAt);
    seen.current = { at, count: seen.current.count + Number(at - seen.current.at > GAP_MS) };
  }
  return seen.current.count;
}
