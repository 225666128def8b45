/** The API's reads of the past. */
import { encodeQuery, get, getOrAbsence, type Query, Refusal, request } from "./http";
import { listAll, type Listing, listPages } from "./paging";
import type { Assignment, NoData, NodeEvent, NodeFinding, NodeSummary, TrackedNode, UsageSeries } from "./types";

export type EventQuery = Query<"listEvents">;

const MOST_PAGES = 5;

export function listNodes(query: Query<"listNodes">, signal: AbortSignal): Promise<NodeSummary[]> {
  return listAll("nodes/", query, signal);
}

export function listAssignments(query: Query<"listAssignments">, signal: AbortSignal): Promise<Listing<Assignment>> {
  return listPages("assignments/", query, signal, MOST_PAGES);
}

export function listFindings(query: Query<"listFindings">, signal: AbortSignal): Promise<Listing<NodeFinding>> {
  return listPages("findings/", query, signal, 1);
}

export function listEvents(query: EventQuery, signal: AbortSignal): Promise<Listing<NodeEvent>> {
  return listPages("events/", query, signal, query.limit ? 1 : MOST_PAGES);
}

/** The time of the first event that a query finds. */
export async function findEventTime(query: EventQuery, signal: AbortSignal): Promise<number | null> {
  const [event] = (await listEvents({ ...query, limit: 1 }, signal)).items;
  return event ? Date.parse(event.at) : null;
}

export function getNode(name: string, at: string, signal: AbortSignal): Promise<TrackedNode | NoData> {
  return getOrAbsence(`${nodePath(name)}?${encodeQuery({ at })}`, signal);
}

/** A step that cannot be served gives way to one that can. */
export async function getUsage(name: string, query: Query<"getUsage">, signal: AbortSignal): Promise<UsageSeries> {
  const ask = (step?: string) => get<UsageSeries>(`${nodePath(name)}usage/?${encodeQuery({ ...query, step })}`, signal);
  try {
    return await ask(query.step);
  } catch (error) {
    if (error instanceof Refusal && "suggested_step" in error.body) return ask(String(error.body.suggested_step));
    throw error;
  }
}

export async function getPicture(name: string, at: string | undefined): Promise<string> {
  return (await request("GET", `${nodePath(name)}svg/?${encodeQuery({ at })}`)).text();
}

export function nodePath(name: string): string {
  return `nodes/${encodeURIComponent(name)}/`;
}
