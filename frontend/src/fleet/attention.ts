import type { BriefFinding, Severity } from "../api/types";
import { alarmRank, isOpen, severityRank, worstFirst } from "../findings/findings";
import { compareNames } from "../ui/format";
import { type FleetNode, isBlank } from "./fleet";

export interface Concern {
  code: string;
  severity: Severity;
  /** The worst finding with this code, which speaks for the rest. */
  example: BriefFinding;
  /** The first few of its nodes: worst first, then by name. */
  nodes: FleetNode[];
  count: number;
  /** On how many of them it is less severe than that. */
  milder: number;
}

interface Case {
  node: FleetNode;
  finding: BriefFinding;
}

const NODES_LISTED = 4;

/** It sorts no more than it lists, since a note can be on every one of thousands of nodes. */
export function groupByCode(nodes: FleetNode[]): Concern[] {
  const groups = new Map<string, { first: Case[]; severities: Severity[]; last?: FleetNode }>();
  for (const node of nodes) {
    for (const finding of node.findings.length > 1 ? worstFirst(node.findings) : node.findings) {
      if (!isOpen(finding)) continue;
      const group = groups.get(finding.code) ?? { first: [], severities: [] };
      groups.set(finding.code, group);
      if (group.last === node) continue;
      group.last = node;
      group.severities.push(finding.severity);
      const cut = group.first[NODES_LISTED - 1];
      if (!cut || compareCases({ node, finding }, cut) < 0) {
        group.first = [...group.first, { node, finding }].sort(compareCases).slice(0, NODES_LISTED);
      }
    }
  }
  return [...groups]
    .flatMap(([code, { first, severities }]) => {
      const example = first[0]?.finding;
      if (!example) return [];
      const { severity } = example;
      const milder = severities.filter((other) => other !== severity).length;
      return { code, severity, example, nodes: first.map(({ node }) => node), count: severities.length, milder };
    })
    .sort((a, b) => severityRank(b.severity) - severityRank(a.severity) || compareNames(a.code, b.code));
}

function compareCases(a: Case, b: Case): number {
  return severityRank(b.finding.severity) - severityRank(a.finding.severity) || (a.node.name < b.node.name ? -1 : 1);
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
