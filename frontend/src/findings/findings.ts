import type { BriefFinding, CpuSet, Severity } from "../api/types";

const RANKS: Record<Severity, number> = { info: 1, warning: 2, critical: 3 };

export function severityRank(severity: Severity | null): number {
  return severity ? RANKS[severity] : 0;
}

/** Only an open finding may raise an alarm. A pending one usually goes away by itself; an accepted one is known. */
export function isOpen(finding: BriefFinding): boolean {
  return finding.state === "open" && !finding.acceptance;
}

export function isAccepted(finding: BriefFinding): boolean {
  return finding.state === "open" && Boolean(finding.acceptance);
}

/** A finding of severity `info` is worth knowing, but is no alarm. */
export function isNote({ severity }: { severity: Severity }): boolean {
  return severity === "info";
}

/** Ranks only what is an alarm: a note, like something that settles, moves nothing up a list. */
export function alarmRank(mark: Mark | null): number {
  return mark === "critical" || mark === "warning" ? RANKS[mark] : 0;
}

export function isPending(finding: BriefFinding): boolean {
  return finding.state === "pending";
}

export function worstFirst<T extends { severity: Severity }>(findings: readonly T[]): T[] {
  return findings.toSorted((a, b) => severityRank(b.severity) - severityRank(a.severity));
}

/** The dashboard decides this. From ages alone, a browser that lost its feed would call every node silent. */
export function isSilent(node: { findings: BriefFinding[] }): boolean {
  return node.findings.some(({ code, state }) => code === "node-silent" && state === "open");
}

/** The CPUs to mark. An exhausted pool names all of its CPUs, but nothing is wrong with any of them. */
export function markedCpus(finding: BriefFinding): CpuSet {
  return finding.code === "pool-exhausted" ? "" : finding.cpus;
}

/** What to draw on something that findings name. */
export type Mark = Severity | "settling";

export function markFor(findings: readonly BriefFinding[]): Mark | null {
  return worstFirst(findings.filter(isOpen))[0]?.severity ?? (findings.some(isPending) ? "settling" : null);
}
