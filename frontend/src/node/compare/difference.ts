import type { Container, CpuSet, TrackedNode } from "../../api/types";
import { isSubset } from "../../cpus/cpuset";
import { compareNames } from "../../ui/format";
import { type CpuFacts, describeCpus } from "../cpuFacts";
import type { Alarm } from "../timeline/periods";

export interface ContainerChange {
  key: string;
  subject: string;
  change: "came" | "went" | "changed" | "stopped" | "started";
  before: Container | undefined;
  after: Container | undefined;
}

/** The CPUs whose holders differ. One whose role is unknown at either moment is not known to have changed. */
export function changedHands(before: TrackedNode, after: TrackedNode): Set<number> {
  const earlier = describeCpus(before);
  const holders = (facts: CpuFacts) => facts.holders.map(keyOf).sort().join();
  const changed = [...describeCpus(after).values()].filter((now) => {
    const then = earlier.get(now.cpu);
    return then && then.role !== "unknown" && now.role !== "unknown" && holders(then) !== holders(now);
  });
  return new Set(changed.map(({ cpu }) => cpu));
}

/** Holders first. A shared container that only followed its pool has not changed: `poolChanges` tells of that once. */
export function containerChanges(before: TrackedNode, after: TrackedNode): ContainerChange[] {
  const [earlier, later] = [byKey(before), byKey(after)];
  const rank = (row: ContainerChange) => Number(!(row.before?.exclusive || row.after?.exclusive));
  return [...new Map([...earlier, ...later])]
    .flatMap(([key, { subject }]) => {
      const [then, now] = [earlier.get(key), later.get(key)];
      const change = then && now ? changeOf(then, now) : now ? "came" : "went";
      return change ? ({ key, subject, change, before: then, after: now } as const) : [];
    })
    .sort((a, b) => rank(a) - rank(b) || compareNames(a.subject, b.subject));
}

export function poolChanges(before: TrackedNode, after: TrackedNode): { name: string; sets: (CpuSet | null)[] }[] {
  return after.pools.flatMap(({ manager, name, role, cpus }) => {
    const then = before.pools.find((pool) => pool.manager === manager && pool.name === name)?.cpus ?? null;
    return differ(then, cpus) ? { name: `The ${role} pool (${manager}, ${name})`, sets: [then, cpus] } : [];
  });
}

/** The findings that opened or resolved after `from` and by `to`. */
export function findingChanges(alarms: Alarm[], from: number, to: number) {
  const within = (moment: number) => from < moment && moment <= to && moment !== Infinity;
  return alarms
    .map((alarm) => ({ ...alarm, opened: within(alarm.from), resolved: within(alarm.to) }))
    .filter(({ opened, resolved }) => opened || resolved);
}

function changeOf(then: Container, now: Container): ContainerChange["change"] | null {
  if (then.running === true && now.running === false) return "stopped";
  if (then.running === false && now.running === true) return "started";
  if (followsPool(then) && followsPool(now)) return null;
  return differ(then.declared, now.declared) || differ(then.enforced, now.enforced) ? "changed" : null;
}

/** DRA and NRI may give a shared container only a part of its pool. */
function followsPool({ exclusive, manager, declared, enforced }: Container): boolean {
  const mayBePart = manager === "dra" || manager === "nri";
  return !exclusive && (!differ(declared, enforced) || (mayBePart && isSubset(enforced ?? "", declared ?? "")));
}

function differ(a: CpuSet | null, b: CpuSet | null): boolean {
  return a !== null && b !== null && a !== b;
}

/** A pod that is made again under its old name is another pod. */
function keyOf({ pod_uid, name, id }: Container): string {
  return `${pod_uid} ${name ?? id ?? ""}`;
}

function byKey({ containers }: TrackedNode): Map<string, Container> {
  const runningLast = containers.toSorted((a, b) => Number(a.running) - Number(b.running));
  return new Map(runningLast.map((container) => [keyOf(container), container]));
}
