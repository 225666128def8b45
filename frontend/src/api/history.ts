/** The API's reads of the past. */
import { get, Refusal, request } from "./http";
import type { operations } from "./schema";
import type { Assignment, NoData, NodeEvent, NodeFinding, NodeSummary, TrackedNode, UsageSeries } from "./types";

export type Query<Name extends keyof operations> = NonNullable<operations[Name]["parameters"]["query"]>;
export type EventQuery = Query<"listEvents">;

interface Page<T> {
  next: string | null;
  results: T[];
}

/** A list that is not `complete` lacks its later pages. */
export interface Listing<T> {
  items: T[];
  complete: boolean;
}

const PAGE_SIZE = 1000;
const MOST_PAGES = 5;

export function listNodes(query: Query<"listNodes">, signal: AbortSignal): Promise<NodeSummary[]> {
  return all("nodes/", query, signal);
}

export function listAssignments(query: Query<"listAssignments">, signal: AbortSignal): Promise<Listing<Assignment>> {
  return list("assignments/", query, signal, MOST_PAGES);
}

export function listFindings(query: Query<"listFindings">, signal: AbortSignal): Promise<Listing<NodeFinding>> {
  return list("findings/", query, signal, 1);
}

export function listEvents(query: EventQuery, signal: AbortSignal): Promise<Listing<NodeEvent>> {
  return list("events/", query, signal, query.limit ? 1 : MOST_PAGES);
}

/** The time of the first event that a query finds. */
export async function findEventTime(query: EventQuery, signal: AbortSignal): Promise<number | null> {
  const [event] = (await listEvents({ ...query, limit: 1 }, signal)).items;
  return event ? Date.parse(event.at) : null;
}

export async function getNode(name: string, at: string, signal: AbortSignal): Promise<TrackedNode | NoData> {
  try {
    return await get<TrackedNode>(`${nodePath(name)}?${encode({ at })}`, signal);
  } catch (error) {
    if (error instanceof Refusal && error.status === 404 && "code" in error.body) return error.body as NoData;
    throw error;
  }
}

/** A step that cannot be served gives way to one that can. */
export async function getUsage(name: string, query: Query<"getUsage">, signal: AbortSignal): Promise<UsageSeries> {
  const ask = (step?: string) => get<UsageSeries>(`${nodePath(name)}usage/?${encode({ ...query, step })}`, signal);
  try {
    return await ask(query.step);
  } catch (error) {
    if (error instanceof Refusal && "suggested_step" in error.body) return ask(String(error.body.suggested_step));
    throw error;
  }
}

export async function getPicture(name: string, at: string | undefined): Promise<string> {
  return (await request("GET", `${nodePath(name)}svg/?${encode({ at })}`)).text();
}

export async function list<T>(
  path: string,
  query: object,
  signal: AbortSignal,
  mostPages: number,
): Promise<Listing<T>> {
  const items: T[] = [];
  let search: string | null = `?${encode({ limit: PAGE_SIZE, ...query })}`;
  for (let pages = 0; search !== null && pages < mostPages; pages++) {
    const page: Page<T> = await get(path + search, signal);
    items.push(...page.results);
    // The link may name the dashboard's public address, which need not be the one that this page came from.
    search = page.next && new URL(page.next, document.baseURI).search;
  }
  return { items, complete: search === null };
}

export async function all<T>(path: string, query: object, signal: AbortSignal): Promise<T[]> {
  return (await list<T>(path, query, signal, Infinity)).items;
}

export function nodePath(name: string): string {
  return `nodes/${encodeURIComponent(name)}/`;
}

export function encode(query: object): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}
