import { request, send } from "./http";
import type { Credentials, Session } from "./types";

export async function getSession(): Promise<Session> {
  return (await (await request("GET", "session/")).json()) as Session;
}

export function createSession(credentials: Credentials): Promise<Session> {
  return send("POST", "session/", credentials);
}

export async function deleteSession(): Promise<void> {
  await request("DELETE", "session/");
}
