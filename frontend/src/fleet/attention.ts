import type { NodeSummary, Severity, TrackedFinding } from "../api/types";
import { isOpen, severityRank, worstFirst } from "../findings/findings";
import { compareNames } from "../ui/format";

export interface Concern {
  code: string;
  severity: Severity;
  /** The worst finding with this code, which speaks for the rest. */
  example: TrackedFinding;
  /** Worst first, each once. */
  nodes: NodeSummary[];
  /** On how many of them it is less severe than that. */
  milder: number;
}

export function groupByCode(nodes: NodeSummary[]): Concern[] {
  const found = nodes.flatMap((node) =>
    node.findings.filter(isOpen).map((finding) => ({ node, finding, severity: finding.severity })),
  );
  const groups = new Map<string, { example: TrackedFinding; nodes: Set<NodeSummary> }>();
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

/** A gap in the past leaves nothing to show. Live, a node in a gap still has its last state. */
export function isBlank(node: NodeSummary): boolean {
  return node.in_gap && node.map === null;
}
