import { useMemo, useRef } from "preact/hooks";

import { listAcceptances } from "../api/diagnosis";
import type { Acceptance, BriefFinding, Severity } from "../api/types";
import { type AskAt, useAnswerAt } from "../api/useAnswerAt";
import { useRights } from "../session/rights";
import { isOpen, severityRank, worstFirst } from "./findings";

const REFRESH_MS = 10_000;
const NONE: Acceptance[] = [];
const ask: AskAt<Acceptance[]> = (at, signal) => listAcceptances({ at }, signal);

/** The feed's findings are as recorded, so the pages that follow it add the acceptances. If in doubt, none counts. */
export function useAcceptances(isLive: boolean): Acceptance[] {
  const { seeAll } = useRights();
  const { value, error } = useAnswerAt(isLive && seeAll ? ask : null, null, REFRESH_MS);
  const inForce = error || !value ? NONE : value.data;
  // An acceptance never changes, and an equal list must not make every tile draw again.
  const ids = inForce.map(({ id }) => id).join();
  const last = useRef({ ids: "", inForce: NONE });
  if (last.current.ids !== ids) last.current = { ids, inForce };
  return last.current.inForce;
}

/** Whether an acceptance is about a finding, whenever it is in force. One that has grown worse is not covered. */
export function accepts({ faults }: Acceptance, node: string, { code, key, severity }: BriefFinding): boolean {
  return faults.some(
    (fault) =>
      fault.node === node &&
      fault.code === code &&
      fault.key === key &&
      severityRank(fault.severity) >= severityRank(severity),
  );
}

export function withAcceptances<Node extends { name: string; findings: BriefFinding[] }>(
  node: Node,
  inForce: Acceptance[],
): Node {
  if (inForce.length === 0 || node.findings.length === 0) return node;
  const longestFirst = inForce.toSorted((a, b) => Date.parse(b.expires_at) - Date.parse(a.expires_at));
  const findings = node.findings.map((finding) => ({
    ...finding,
    acceptance: longestFirst.find((each) => accepts(each, node.name, finding)),
  }));
  return findings.some(({ acceptance }) => acceptance) ? { ...node, findings } : node;
}

export function useAcceptedFleet<Node extends { name: string; findings: BriefFinding[]; severity: Severity | null }>(
  nodes: ReadonlyMap<string, Node> | undefined,
  isLive: boolean,
): ReadonlyMap<string, Node> | undefined {
  const inForce = useAcceptances(isLive);
  return useMemo(() => {
    if (!nodes || inForce.length === 0) return nodes;
    const marked = new Map(nodes);
    for (const name of new Set(inForce.flatMap(({ faults }) => faults.map(({ node }) => node)))) {
      const recorded = nodes.get(name);
      if (!recorded) continue;
      const node = withAcceptances(recorded, inForce);
      marked.set(name, { ...node, severity: worstFirst(node.findings.filter(isOpen))[0]?.severity ?? null });
    }
    return marked;
  }, [nodes, inForce]);
}
