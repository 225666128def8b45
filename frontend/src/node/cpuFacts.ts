import type { Container, TrackedNode, Pool, Role, TrackedFinding } from "../api/types";
import { parseCpus, unionOf } from "../cpus/cpuset";
import { isOpen, type Mark, markedCpus, markFor } from "../findings/findings";

/** An unmanaged CPU is known to be in no pool. */
export type CpuRole = Role | "unmanaged" | "unknown";

export const ROLE_LABELS: Record<CpuRole, string> = {
  reserved: "reserved",
  shared: "shared",
  exclusive: "exclusive",
  mixed: "mixed",
  offline: "offline",
  unmanaged: "in no pool",
  unknown: "role unknown",
};

/** What the document says about one CPU. */
export interface CpuFacts {
  cpu: number;
  role: CpuRole;
  /** The containers to which it is granted exclusively, running ones first. More than one is a fault. */
  holders: Container[];
  findings: TrackedFinding[];
  mark: Mark | null;
  isolated: boolean;
  tickless: boolean;
  kind: string | null;
}

export function describeCpus(node: TrackedNode): Map<number, CpuFacts> {
  const { topology } = node;
  if (!topology) return new Map();
  const grants = node.containers.filter((container) => container.exclusive);
  const holders = byCpu(
    grants.toSorted((a, b) => Number(b.running) - Number(a.running)),
    (grant) => grant.declared,
  );
  const findings = byCpu(node.findings, markedCpus);
  const pools = byCpu(node.pools, (pool) => pool.cpus);
  const kinds = byCpu(topology.kinds, (kind) => kind.cpus);
  const offline = unionOf([topology.offline]);
  const isolated = unionOf([topology.isolated]);
  const tickless = unionOf([topology.nohz_full]);
  const elsewhere = roleOutsidePools(node);

  return new Map(
    [...parseCpus(topology.online), ...offline].map((cpu) => [
      cpu,
      {
        cpu,
        role: offline.has(cpu) ? "offline" : holders.has(cpu) ? "exclusive" : (poolRole(pools.get(cpu)) ?? elsewhere),
        holders: holders.get(cpu) ?? [],
        findings: findings.get(cpu) ?? [],
        mark: markFor(findings.get(cpu) ?? []),
        isolated: isolated.has(cpu),
        tickless: tickless.has(cpu),
        kind: kinds.get(cpu)?.[0]?.name ?? null,
      },
    ]),
  );
}

/** The accessible name of a CPU's cell: everything that its colours and marks say. */
export function cpuLabel(facts: CpuFacts, percent: number | null): string {
  const holders = facts.holders.map(({ subject, running }) =>
    running === false ? `${subject} (not running)` : subject,
  );
  return [
    `CPU ${facts.cpu}`,
    holders.length ? `held by ${holders.join(" and ")}` : ROLE_LABELS[facts.role],
    facts.role !== "offline" && (percent === null ? "load unknown" : `load ${percent}%`),
    facts.kind,
    facts.isolated && "isolated",
    facts.tickless && "tickless",
    ...new Set(facts.findings.filter(isOpen).map(({ severity, title }) => `${severity}: ${title}`)),
    facts.mark === "settling" && "settling",
  ]
    .filter(Boolean)
    .join(", ");
}

// Pools overlap: the kubelet's shared pool includes its reserved CPUs. An exclusive pool only says where grants
// may come from, so it gives no CPU its role.
function poolRole(pools: Pool[] = []): Role | undefined {
  return (["offline", "reserved", "mixed", "shared"] as const).find((role) => pools.some((pool) => pool.role === role));
}

function roleOutsidePools({ pools, managers }: TrackedNode): CpuRole {
  if (pools.some(({ cpus }) => cpus === null) || managers.some(({ policy }) => policy === null)) return "unknown";
  return pools.length === 0 && managers.length > 0 ? "shared" : "unmanaged";
}

function byCpu<T>(items: T[], cpusOf: (item: T) => string | null): Map<number, T[]> {
  const index = new Map<number, T[]>();
  for (const item of items) {
    for (const cpu of parseCpus(cpusOf(item) ?? "")) {
      const list = index.get(cpu);
      if (list) list.push(item);
      else index.set(cpu, [item]);
    }
  }
  return index;
}
