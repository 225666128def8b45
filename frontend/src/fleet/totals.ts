import type { Severity } from "../api/types";
import { isAccepted } from "../findings/findings";
import { type FleetNode, isUnheard } from "./fleet";

export interface Totals {
  reporting: FleetNode[];
  agentless: number;
  cpus: number;
  /** Summed over the `known` nodes. `unknown` counts those that may have an exclusive pool but cannot say. */
  exclusive: { held: number; total: number; known: number; unknown: number };
  findings: Record<Severity | "accepted", number>;
}

/** The mean per CPU, so that a large machine weighs more than a small one. */
export function meanLoad(nodes: FleetNode[], means: ReadonlyMap<string, number | null>): number | null {
  let [sum, known] = [0, 0];
  for (const { name, cpus } of nodes) {
    const mean = means.get(name) ?? null;
    if (mean === null || cpus === null) continue;
    sum += mean * cpus;
    known += cpus;
  }
  return known ? Math.round(sum / known) : null;
}

export function sumFleet(nodes: FleetNode[]): Totals {
  const totals: Totals = {
    reporting: [],
    agentless: 0,
    cpus: 0,
    exclusive: { held: 0, total: 0, known: 0, unknown: 0 },
    findings: { critical: 0, warning: 0, info: 0, accepted: 0 },
  };
  for (const node of nodes) {
    const silent = isUnheard(node);
    if (!node.has_agent) {
      totals.agentless++;
    } else if (!silent) {
      totals.reporting.push(node);
      totals.cpus += node.cpus ?? 0;
    }
    for (const finding of node.findings) totals.findings[isAccepted(finding) ? "accepted" : finding.severity]++;
    const { capacity } = node;
    if (!silent && capacity?.held != null && capacity.total !== null) {
      totals.exclusive.held += capacity.held;
      totals.exclusive.total += capacity.total;
      totals.exclusive.known++;
    } else if (capacity || node.in_gap || !node.has_agent || node.map?.exclusive === null) {
      totals.exclusive.unknown++;
    }
  }
  return totals;
}
