/** Users, tokens and the audit log, which only admins may ask for. */
import { type Query, request, send } from "./http";
import { listAll, type Listing, listPages } from "./paging";
import type { components } from "./schema";

type Schemas = components["schemas"];
export type Account = Schemas["User"];
export type Token = Schemas["Token"];
export type NewToken = Token & { secret: string };
export type AuditEntry = Schemas["AuditEntry"];

export function listUsers(signal: AbortSignal): Promise<Account[]> {
  return listAll("users/", {}, signal);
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
  return listAll("tokens/", {}, signal);
}

export function createToken(fields: object): Promise<NewToken> {
  return send("POST", "tokens/", fields);
}

export async function revokeToken(id: number): Promise<void> {
  await request("DELETE", `tokens/${id}/`);
}

export function listAudit(query: Query<"listAudit">, pages: number, signal: AbortSignal): Promise<Listing<AuditEntry>> {
  return listPages("audit/", { ...query, limit: 100 }, signal, pages);
}
