import { request } from "./http";
import type { Credentials, Session } from "./types";

export async function getSession(): Promise<Session> {
  return (await (await request("GET", "session/")).json()) as Session;
}

export async function createSession(credentials: Credentials): Promise<Session> {
  return (await (await request("POST", "session/", credentials)).json()) as Session;
}

export async function deleteSession(): Promise<void> {
  await request("DELETE", "session/");
}
