import type { Container, TrackedNode, TrackedFinding } from "../../api/types";
import { formatCpus, parseCpus, unionOf } from "../../cpus/cpuset";
import { type Mark, markFor, severityRank } from "../../findings/findings";
import { compareNames } from "../../ui/format";

export interface Row {
  key: string;
  container: Container;
  findings: TrackedFinding[];
  mark: Mark | null;
  /** Under the policy `none` nothing is declared, which is not the same as unknown. */
  unpinned: boolean;
  /** How enforced compares with declared; null when either is unknown or nothing runs. */
  agreement: "matches" | "differs" | null;
  /** Set only when a finding is about that difference. A difference alone is no fault: the shared pool lags. */
  driftMark: Mark | null;
}

export interface Rows {
  /** Holders of exclusive CPUs, and any container in an open finding. These are never folded away. */
  prominent: Row[];
  rest: Row[];
}

function alarm({ mark }: Row): number {
  return mark === "settling" ? 0 : severityRank(mark);
}

export function containerRows(node: TrackedNode): Rows {
  const offline = unionOf([node.topology?.offline ?? null]);
  const online = (cpus: string) => formatCpus(parseCpus(cpus).filter((cpu) => !offline.has(cpu)));
  const bySubject = new Map<string, TrackedFinding[]>();
  for (const finding of node.findings) {
    for (const subject of finding.subjects) bySubject.set(subject, [...(bySubject.get(subject) ?? []), finding]);
  }

  const rows = node.containers.map((container): Row => {
    const { declared, enforced, running, subject } = container;
    const findings = bySubject.get(subject) ?? [];
    const comparable = declared !== null && enforced !== null && running !== false;
    return {
      key: `${container.pod_uid} ${subject} ${container.id ?? ""}`,
      container,
      findings,
      mark: markFor(findings),
      unpinned:
        declared === null && node.managers.some(({ name, policy }) => name === container.manager && policy === "none"),
      agreement: !comparable
        ? null
        : declared === enforced || online(declared) === online(enforced)
          ? "matches"
          : "differs",
      driftMark: markFor(findings.filter(({ code }) => code === "cpuset-drift")),
    };
  });
  rows.sort(
    (a, b) =>
      alarm(b) - alarm(a) ||
      Number(b.container.exclusive) - Number(a.container.exclusive) ||
      compareNames(a.container.subject, b.container.subject),
  );

  const isProminent = (row: Row) => row.container.exclusive || alarm(row) > 0;
  return { prominent: rows.filter(isProminent), rest: rows.filter((row) => !isProminent(row)) };
}
