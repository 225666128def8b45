/** Alerts, and the rules, receivers and silences behind them. */
import { get, type Query, request, send } from "./http";
import { listAll, type Listing, listPages } from "./paging";
import type { components } from "./schema";

type Schemas = components["schemas"];
export type Alert = Schemas["Alert"];
export type AlertingStatus = Schemas["AlertingStatus"];
export type Delivery = Schemas["Delivery"];
export type PossibleAlert = Schemas["PossibleAlert"];
export type Receiver = Schemas["Receiver"];
export type Rule = Schemas["AlertRule"];
export type RulePreview = Schemas["RulePreview"];
export type Silence = Schemas["Silence"];

export function getAlertingStatus(signal: AbortSignal): Promise<AlertingStatus> {
  return get("alerting/", signal);
}

export function listAlerts(query: Query<"listAlerts">, pages: number, signal: AbortSignal): Promise<Listing<Alert>> {
  return listPages("alerts/", query, signal, pages);
}

export function getAlert(id: string, signal: AbortSignal): Promise<Alert> {
  return get(`alerts/${encodeURIComponent(id)}/`, signal);
}

export async function acknowledge(id: number, comment = ""): Promise<void> {
  await request("POST", `alerts/${id}/acknowledgement/`, { comment });
}

export async function withdrawAcknowledgement(id: number): Promise<void> {
  await request("DELETE", `alerts/${id}/acknowledgement/`);
}

export function listRules(signal: AbortSignal): Promise<Rule[]> {
  return listAll("alert-rules/", {}, signal);
}

/** Without an id it creates one. With an id, the fields that are left out stay. */
export function saveRule(id: number | undefined, fields: object): Promise<Rule> {
  return id === undefined ? send("POST", "alert-rules/", fields) : send("PATCH", `alert-rules/${id}/`, fields);
}

export async function deleteRule(id: number): Promise<void> {
  await request("DELETE", `alert-rules/${id}/`);
}

export function previewRule(fields: object, signal: AbortSignal): Promise<RulePreview> {
  return send("POST", "alert-rules/preview/", fields, signal);
}

export function listReceivers(signal: AbortSignal): Promise<Receiver[]> {
  return listAll("receivers/", {}, signal);
}

export function saveReceiver(id: number | undefined, fields: object): Promise<Receiver> {
  return id === undefined ? send("POST", "receivers/", fields) : send("PATCH", `receivers/${id}/`, fields);
}

export async function deleteReceiver(id: number): Promise<void> {
  await request("DELETE", `receivers/${id}/`);
}

export function testReceiver(id: number): Promise<Delivery> {
  return send("POST", `receivers/${id}/test/`, {});
}

export function listDeliveries(
  query: Query<"listDeliveries">,
  pages: number,
  signal: AbortSignal,
): Promise<Listing<Delivery>> {
  return listPages("deliveries/", { ...query, limit: 50 }, signal, pages);
}

export function listSilences(query: Query<"listSilences">, signal: AbortSignal): Promise<Listing<Silence>> {
  return listPages("silences/", query, signal, 1);
}

export function createSilence(fields: object): Promise<Silence> {
  return send("POST", "silences/", fields);
}

export async function endSilence(id: number): Promise<void> {
  await request("DELETE", `silences/${id}/`);
}
