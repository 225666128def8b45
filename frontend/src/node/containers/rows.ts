import type { Container, TrackedNode, TrackedFinding } from "../../api/types";
import { unionOf } from "../../cpus/cpuset";
import { alarmRank, type Mark, markFor } from "../../findings/findings";
import { compareNames } from "../../ui/format";
import { isHolder, OTHER_TENANTS } from "../owners";
import { type Agreement, agreementOf } from "./agreement";

export interface Row {
  key: string;
  container: Container;
  findings: TrackedFinding[];
  mark: Mark | null;
  /** Under the policy `none` nothing is declared, which is not the same as unknown. */
  unpinned: boolean;
  agreement: Agreement | null;
  /** Set only when a finding is about that difference. A difference alone is no fault: the shared pool lags. */
  driftMark: Mark | null;
  /** Likewise for its threads' masks. */
  affinityMark: Mark | null;
}

export interface Rows {
  /** Holders of exclusive CPUs, and any container in an open finding. These are never folded away. */
  prominent: Row[];
  rest: Row[];
}

export function containerRows(node: TrackedNode): Rows {
  const offline = unionOf([node.topology?.offline ?? null]);
  const bySubject = new Map<string, TrackedFinding[]>();
  for (const finding of node.findings) {
    for (const subject of finding.subjects) bySubject.set(subject, [...(bySubject.get(subject) ?? []), finding]);
  }

  const rows = node.containers.map((container): Row => {
    const { declared, subject } = container;
    const findings = bySubject.get(subject) ?? [];
    return {
      key: `${container.pod_uid} ${subject} ${container.id ?? ""}`,
      container,
      findings,
      mark: markFor(findings),
      unpinned:
        declared === null && node.managers.some(({ name, policy }) => name === container.manager && policy === "none"),
      agreement: agreementOf(container, offline),
      driftMark: markFor(findings.filter(({ code }) => code === "cpuset-drift")),
      affinityMark: markFor(findings.filter(({ code }) => code === "affinity-drift")),
    };
  });
  rows.sort(
    (a, b) =>
      Number(a.container.subject === OTHER_TENANTS) - Number(b.container.subject === OTHER_TENANTS) ||
      alarmRank(b.mark) - alarmRank(a.mark) ||
      Number(b.container.exclusive) - Number(a.container.exclusive) ||
      compareNames(a.container.subject, b.container.subject),
  );

  const isProminent = (row: Row) => isHolder(row.container) || (row.mark !== null && row.mark !== "settling");
  return { prominent: rows.filter(isProminent), rest: rows.filter((row) => !isProminent(row)) };
}
