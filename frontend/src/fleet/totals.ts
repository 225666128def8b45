import type { NodeSummary, Severity } from "../api/types";
import { countCpus } from "../cpus/cpuset";
import { isAccepted, isSilent } from "../findings/findings";

export interface Totals {
  reporting: NodeSummary[];
  agentless: number;
  cpus: number;
  /** Summed over the `known` nodes. `unknown` counts those that may have an exclusive pool but cannot say. */
  exclusive: { held: number; total: number; known: number; unknown: number };
  findings: Record<Severity | "accepted", number>;
}

export function sumFleet(nodes: NodeSummary[]): Totals {
  const totals: Totals = {
    reporting: [],
    agentless: 0,
    cpus: 0,
    exclusive: { held: 0, total: 0, known: 0, unknown: 0 },
    findings: { critical: 0, warning: 0, info: 0, accepted: 0 },
  };
  for (const node of nodes) {
    const silent = node.in_gap || isSilent(node);
    if (!node.has_agent) {
      totals.agentless++;
    } else if (!silent) {
      totals.reporting.push(node);
      totals.cpus += countCpus(node.online ?? "");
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
