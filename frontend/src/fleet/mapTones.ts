import type { NodeMap, Severity, TrackedFinding } from "../api/types";
import { parseCpus, unionOf } from "../cpus/cpuset";
import { type Load, loadOf, loadTone } from "../cpus/load";
import { isNote, markedCpus, worstFirst } from "../findings/findings";

export const FLEET_MODES = ["role", "load"] as const;
export type FleetMode = (typeof FLEET_MODES)[number];

/** Gives the name of each CPU's colour on a small map. */
export function mapTones(map: NodeMap, mode: FleetMode, load: Load | undefined): (cpu: number) => string {
  const offline = unionOf([map.offline]);
  const reserved = unionOf([map.reserved]);
  const mixed = unionOf([map.mixed]);
  const exclusive = unionOf([map.exclusive]);
  return (cpu) => {
    if (offline.has(cpu)) return "offline";
    if (mode === "load") return loadTone(loadOf(load, cpu));
    if (exclusive.has(cpu)) return "exclusive";
    if (mixed.has(cpu)) return "mixed";
    if (reserved.has(cpu)) return "reserved-solid";
    return map.exclusive === null ? "unknown" : "shared";
  };
}

/** The worst severity on each CPU that a finding names. A note colours none. */
export function faultyCpus(findings: TrackedFinding[]): Map<number, Severity> {
  const mildestFirst = worstFirst(findings.filter((finding) => !isNote(finding))).reverse();
  return new Map(
    mildestFirst.flatMap((finding) => parseCpus(markedCpus(finding)).map((cpu) => [cpu, finding.severity] as const)),
  );
}
