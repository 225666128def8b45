/** Users, tokens and the audit log, which only admins may ask for. */
import { all, list, type Listing, type Query } from "./history";
import { request, send } from "./http";
import type { components } from "./schema";

type Schemas = components["schemas"];
export type Account = Schemas["User"];
export type Token = Schemas["Token"];
export type NewToken = Token & { secret: string };
export type AuditEntry = Schemas["AuditEntry"];

export function listUsers(signal: AbortSignal): Promise<Account[]> {
  return all("users/", {}, signal);
}

export function createUser(fields: object): Promise<Account> {
  return send("POST", "users/", fields);
}

export function changeUser(id: number, fields: object): Promise<Account> {
  return send("PATCH", `users/${id}/`, fields);
}

export async function deleteUser(id: number): Promise<void> {
  await request("DELETE", `users/${id}/`);
}

export function listTokens(signal: AbortSignal): Promise<Token[]> {
  return all("tokens/", {}, signal);
}

export function createToken(fields: object): Promise<NewToken> {
  return send("POST", "tokens/", fields);
}

export async function revokeToken(id: number): Promise<void> {
  await request("DELETE", `tokens/${id}/`);
}

export function listAudit(query: Query<"listAudit">, pages: number, signal: AbortSignal): Promise<Listing<AuditEntry>> {
  return list("audit/", { ...query, limit: 100 }, signal, pages);
}
