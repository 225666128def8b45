import { useMemo } from "preact/hooks";

import { findEventTime, listNodes } from "../api/history";
import { type Answer, useAnswer } from "../api/useAnswer";
import { type Fleet, fleetOf } from "../fleet/fleet";
import { rfc3339 } from "../time/moments";
import type { Absence } from "./nodeAt";

export interface PastFleet {
  at: number;
  fleet: Fleet;
}

export function useFleetAt(at: number | null): Answer<PastFleet | Absence> {
  return useAnswer(useMemo(() => (at === null ? null : (signal: AbortSignal) => readFleetAt(at, signal)), [at]));
}

async function readFleetAt(at: number, signal: AbortSignal): Promise<PastFleet | Absence> {
  const nodes = await listNodes({ at: rfc3339(at) }, signal);
  if (nodes.some((node) => !node.in_gap)) return { at, fleet: fleetOf(nodes) };
  const lastData = nodes.length ? Math.max(...nodes.map((node) => Date.parse(node.observed_at))) : null;
  const kind = lastData === null ? undefined : ["data-resumed" as const];
  const nextData = await findEventTime({ from: rfc3339(at), kind }, signal);
  return { at, reason: lastData === null ? "too-early" : "gap", lastData, nextData };
}
