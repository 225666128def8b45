import type { Container, HostTask, Interrupt, TrackedNode, Pool, Role, TrackedFinding } from "../api/types";
import { formatCpus, parseCpus, unionOf } from "../cpus/cpuset";
import { isOpen, type Mark, markedCpus, markFor } from "../findings/findings";

/** An ungranted CPU is kept for exclusive use, and no container holds it. An unmanaged one is known to be in no pool. */
export type CpuRole = Role | "ungranted" | "unmanaged" | "unknown";

export const ROLE_LABELS: Record<CpuRole, string> = {
  reserved: "reserved",
  shared: "shared",
  exclusive: "exclusive",
  mixed: "mixed",
  offline: "offline",
  ungranted: "kept for grants",
  unmanaged: "in no pool",
  unknown: "role unknown",
};

/** What the document says about one CPU. */
export interface CpuFacts {
  cpu: number;
  role: CpuRole;
  /** The containers to which it is granted exclusively, running ones first. More than one is a fault. */
  holders: Container[];
  /** The containers that were promised it at their first admission. A resize must not take it from them. */
  promisedTo: Container[];
  findings: TrackedFinding[];
  mark: Mark | null;
  isolated: boolean;
  tickless: boolean;
  kind: string | null;
  /** These two are also empty where the node's are unknown. */
  interrupts: Interrupt[];
  host_tasks: HostTask[];
}

export function describeCpus(node: TrackedNode): Map<number, CpuFacts> {
  const { topology } = node;
  if (!topology) return new Map();
  const holders = byCpu(
    node.containers.toSorted((a, b) => Number(b.running) - Number(a.running)),
    (container) => container.owned,
  );
  const promised = byCpu(node.containers, (container) => container.baseline);
  const findings = byCpu(node.findings, markedCpus);
  const pools = byCpu(node.pools, (pool) => pool.cpus);
  const kinds = byCpu(topology.kinds, (kind) => kind.cpus);
  const interrupts = byCpu(node.interrupts ?? [], ({ cpu }) => String(cpu));
  const tasks = byCpu(node.host_tasks ?? [], (task) => task.cpus);
  const offline = unionOf([topology.offline]);
  const isolated = unionOf([topology.isolated]);
  const tickless = unionOf([topology.nohz_full]);

  return new Map(
    [...parseCpus(topology.online), ...offline].map((cpu) => [
      cpu,
      {
        cpu,
        role: offline.has(cpu) ? "offline" : holders.has(cpu) ? "exclusive" : unheldRole(node, pools.get(cpu)),
        holders: holders.get(cpu) ?? [],
        promisedTo: promised.get(cpu) ?? [],
        findings: findings.get(cpu) ?? [],
        mark: markFor(findings.get(cpu) ?? []),
        isolated: isolated.has(cpu),
        tickless: tickless.has(cpu),
        kind: kinds.get(cpu)?.[0]?.name ?? null,
        interrupts: interrupts.get(cpu) ?? [],
        host_tasks: tasks.get(cpu) ?? [],
      },
    ]),
  );
}

/** The accessible name of a CPU's cell: what is `written` beside its number, and all that its colours and marks say. */
export function cpuLabel(facts: CpuFacts, percent: number | null, written = ""): string {
  return [
    `CPU ${facts.cpu} ${written}`.trim(),
    facts.holders.length ? `held by ${holderNames(facts)}` : ROLE_LABELS[facts.role],
    ...(facts.role === "offline" ? [] : [percent === null ? "load unknown" : `load ${percent}%`]),
    ...remarksOn(facts),
  ].join(", ");
}

export function holderNames({ holders }: CpuFacts): string {
  return holders
    .map(({ subject, running }) => (running === false ? `${subject} (not running)` : subject))
    .join(" and ");
}

/** What a cell's marks say. */
export function remarksOn(facts: CpuFacts): string[] {
  return [
    facts.promisedTo.length > 0 && "promised at first admission",
    facts.kind,
    facts.isolated && "isolated",
    facts.tickless && "tickless",
    ...new Set(facts.findings.filter(isOpen).map(({ severity, title }) => `${severity}: ${title}`)),
    facts.mark === "settling" && "settling",
  ].filter((remark) => typeof remark === "string");
}

/** The reserved CPUs, less the mixed ones that the kubelet is told to reserve as well. */
export function reservedCpus(pools: Pool[]): string {
  const withRole = (role: Role) => unionOf(pools.filter((pool) => pool.role === role).map((pool) => pool.cpus));
  const mixed = withRole("mixed");
  return formatCpus([...withRole("reserved")].filter((cpu) => !mixed.has(cpu)));
}

// Pools overlap: the kubelet's shared pool includes its reserved CPUs, and those include the mixed ones. An offline
// pool says only what should be offline, so it gives no CPU its role: the topology says what is.
function unheldRole({ pools, managers, grants_known }: TrackedNode, own: Pool[] = []): CpuRole {
  const isIn = (role: Role) => own.some((pool) => pool.role === role);
  const role = (["mixed", "reserved", "shared"] as const).find(isIn);
  if (role) return role;
  if (pools.some(({ cpus }) => cpus === null) || (managers.length > 0 && !grants_known)) return "unknown";
  if (isIn("exclusive")) return "ungranted";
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
