import type { BriefFinding, Severity } from "../api/types";
import { alarmRank, isOpen, severityRank, worstFirst } from "../findings/findings";
import { compareNames } from "../ui/format";
import { type FleetNode, isBlank } from "./fleet";

export interface Concern {
  code: string;
  severity: Severity;
  /** The worst finding with this code, which speaks for the rest. */
  example: BriefFinding;
  /** Worst first, each once. */
  nodes: FleetNode[];
  /** On how many of them it is less severe than that. */
  milder: number;
}

export function groupByCode(nodes: FleetNode[]): Concern[] {
  const found = orderNodes(nodes.filter(({ findings }) => findings.length)).flatMap((node) =>
    node.findings.filter(isOpen).map((finding) => ({ node, finding, severity: finding.severity })),
  );
  const groups = new Map<string, { example: BriefFinding; nodes: Set<FleetNode> }>();
  for (const { node, finding } of worstFirst(found)) {
    const group = groups.get(finding.code) ?? { example: finding, nodes: new Set() };
    group.nodes.add(node);
    groups.set(finding.code, group);
  }
  return [...groups]
    .map(([code, { example, nodes }]) => ({
      code,
      severity: example.severity,
      example,
      nodes: [...nodes],
      milder: [...nodes].filter(
        (node) => !node.findings.some((finding) => finding.code === code && finding.severity === example.severity),
      ).length,
    }))
    .sort((a, b) => severityRank(b.severity) - severityRank(a.severity) || compareNames(a.code, b.code));
}

/** Worst first, then those without data, then by name. */
export function orderNodes(nodes: readonly FleetNode[]): FleetNode[] {
  return nodes.toSorted(
    (a, b) =>
      alarmRank(b.severity) - alarmRank(a.severity) ||
      Number(isBlank(b)) - Number(isBlank(a)) ||
      compareNames(a.name, b.name),
  );
}
