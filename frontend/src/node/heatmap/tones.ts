import { loadTone } from "../../cpus/load";
import type { CpuFacts } from "../cpuFacts";
import { ownerTone } from "../owners";

export const NODE_MODES = ["owner", "role", "load"] as const;
export type NodeMode = (typeof NODE_MODES)[number];

/** `slot` is that of the CPU's holder, if it has one. */
export function cellTone(facts: CpuFacts, mode: NodeMode, percent: number | null, slot: number | undefined): string {
  if (facts.role === "offline") return "offline";
  if (mode === "load") return loadTone(percent);
  return mode === "owner" && slot !== undefined ? ownerTone(slot) : facts.role;
}
