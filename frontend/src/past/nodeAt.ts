import { useMemo } from "preact/hooks";

import { getNode, getUsage } from "../api/history";
import type { TrackedNode, UsageSeries } from "../api/types";
import { type Answer, useAnswer } from "../api/useAnswer";
import { type Load, loadFrom } from "../cpus/load";
import { rfc3339, SECOND } from "../time/moments";
import { type Absence, readAbsence } from "./absence";

/** A step without a sample of its own is served by one this much earlier. */
const SAMPLE_LIFE_MS = 20 * SECOND;

/** A node at a moment, which is null for the present. */
export interface Picture {
  at: number | null;
  node: TrackedNode;
  load: Load | undefined;
}

export function useNodeAt(name: string, at: number | null): Answer<Picture | Absence> {
  return useAnswer(
    useMemo(() => (at === null ? null : (signal: AbortSignal) => readNodeAt(name, at, signal)), [name, at]),
  );
}

async function readNodeAt(name: string, at: number, signal: AbortSignal): Promise<Picture | Absence> {
  const [node, usage] = await Promise.all([
    getNode(name, rfc3339(at), signal),
    // Who held a CPU is worth showing even when its load cannot be had.
    getUsage(name, { from: rfc3339(at - SAMPLE_LIFE_MS), to: rfc3339(at + 1) }, signal).catch(() => null),
  ]);
  if (!("code" in node)) return { at, node, load: usage ? lastLoad(usage) : undefined };
  if (node.code === "unknown-node") return { at, reason: node.code, lastData: null, nextData: null };
  const lastData = node.last_observed_at === null ? null : Date.parse(node.last_observed_at);
  return readAbsence(at, lastData, signal, name);
}

export function lastLoad({ times, cpus, mean, step }: UsageSeries): Load | undefined {
  const index = mean.findLastIndex((row) => row !== null);
  const [row, time] = [mean[index], times[index]];
  if (!row || !time) return undefined;
  const percent = new Uint8Array(Math.max(...cpus) + 1).fill(255);
  cpus.forEach((cpu, column) => (percent[cpu] = Math.round(row[column] ?? 255)));
  return { ...loadFrom(time, percent), stepSeconds: step };
}
