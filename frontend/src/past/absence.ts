import { findEventTime } from "../api/history";
import { rfc3339 } from "../time/moments";

/** `lastData` and `nextData` are the nearest moments that have some. */
export interface Absence {
  at: number;
  reason: "gap" | "too-early" | "unknown-node";
  lastData: number | null;
  nextData: number | null;
}

/** For a moment without data of one node, or of any. */
export async function readAbsence(
  at: number,
  lastData: number | null,
  signal: AbortSignal,
  node?: string,
): Promise<Absence> {
  const kind = lastData === null ? undefined : ["data-resumed" as const];
  const nextData = await findEventTime({ node, from: rfc3339(at), kind }, signal);
  return { at, reason: lastData === null ? "too-early" : "gap", lastData, nextData };
}
