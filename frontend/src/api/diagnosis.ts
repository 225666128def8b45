/** The API's answers about what is wrong, and accepting a finding. */
import { nodePath } from "./history";
import { encodeQuery, get, getOrAbsence, type Query, request } from "./http";
import { listAll } from "./paging";
import type { Acceptance, Comparison, Incident, NoPod, Outlier, Preflight, PodDetail, UncheckedRules } from "./types";

export function listIncidents(query: Query<"listIncidents">, signal: AbortSignal): Promise<Incident[]> {
  return listAll("incidents/", query, signal);
}

export function listUnchecked(query: Query<"listUnchecked">, signal: AbortSignal): Promise<UncheckedRules[]> {
  return listAll("unchecked/", query, signal);
}

export function listPreflight(query: Query<"listPreflight">, signal: AbortSignal): Promise<Preflight[]> {
  return listAll("preflight/", query, signal);
}

export function listOutliers(query: Query<"listOutliers">, signal: AbortSignal): Promise<Outlier[]> {
  return listAll("outliers/", query, signal);
}

export function listAcceptances(query: Query<"listAcceptances">, signal: AbortSignal): Promise<Acceptance[]> {
  return listAll("acceptances/", query, signal);
}

export async function accept(findings: string[], reason: string, expiry: string): Promise<void> {
  await request("POST", "acceptances/", { findings, reason, expires_at: expiry });
}

export async function withdraw(acceptance: number): Promise<void> {
  await request("DELETE", `acceptances/${acceptance}/`);
}

export function compareNodes(
  name: string,
  other: string,
  query: Query<"compareNodes">,
  signal: AbortSignal,
): Promise<Comparison> {
  return get(`${nodePath(name)}compare/${encodeURIComponent(other)}/?${encodeQuery(query)}`, signal);
}

export function getPod(
  namespace: string,
  name: string,
  query: Query<"getPod">,
  signal: AbortSignal,
): Promise<PodDetail | NoPod> {
  return getOrAbsence(
    `pods/${encodeURIComponent(namespace)}/${encodeURIComponent(name)}/?${encodeQuery(query)}`,
    signal,
  );
}
