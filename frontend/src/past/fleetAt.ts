import { useMemo } from "preact/hooks";

import { listNodes } from "../api/history";
import { type Answer, useAnswer } from "../api/useAnswer";
import { type Fleet, fleetOf } from "../fleet/fleet";
import { rfc3339 } from "../time/moments";
import { type Absence, readAbsence } from "./absence";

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
  return readAbsence(at, lastData, signal);
}
