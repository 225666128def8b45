/** The API's answers about what is wrong, and accepting a finding. */
import { all, encode, nodePath, type Query } from "./history";
import { get, Refusal, request } from "./http";
import type { Acceptance, Comparison, Incident, NoPod, Outlier, Preflight, PodDetail, UncheckedRules } from "./types";

export function listIncidents(query: Query<"listIncidents">, signal: AbortSignal): Promise<Incident[]> {
  return all("incidents/", query, signal);
}

export function listUnchecked(query: Query<"listUnchecked">, signal: AbortSignal): Promise<UncheckedRules[]> {
  return all("unchecked/", query, signal);
}

export function listPreflight(query: Query<"listPreflight">, signal: AbortSignal): Promise<Preflight[]> {
  return all("preflight/", query, signal);
}

export function listOutliers(query: Query<"listOutliers">, signal: AbortSignal): Promise<Outlier[]> {
  return all("outliers/", query, signal);
}

export function listAcceptances(query: Query<"listAcceptances">, signal: AbortSignal): Promise<Acceptance[]> {
  return all("acceptances/", query, signal);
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
  return get(`${nodePath(name)}compare/${encodeURIComponent(other)}/?${encode(query)}`, signal);
}

export async function getPod(
  namespace: string,
  name: string,
  query: Query<"getPod">,
  signal: AbortSignal,
): Promise<PodDetail | NoPod> {
  try {
    return await get(`pods/${encodeURIComponent(namespace)}/${encodeURIComponent(name)}/?${encode(query)}`, signal);
  } catch (error) {
    if (error instanceof Refusal && error.status === 404 && "code" in error.body) return error.body as NoPod;
    throw error;
  }
}
