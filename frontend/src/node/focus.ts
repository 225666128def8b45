import type { Container, Pool, TrackedNode } from "../api/types";
import { hasCpu, parseCpus, unionOf } from "../cpus/cpuset";
import { allowedCpus } from "./containers/agreement";

/** What the user points at or has selected. A container may also be given as "namespace/pod", for all of a pod's. */
export interface Focus {
  kind: "cpu" | "container" | "finding" | "pool";
  id: string;
}

export interface Lit {
  cpus: ReadonlySet<number>;
  subjects: ReadonlySet<string>;
}

/** The CPUs and containers that go with a focus, or null if what it names is not on the node. */
export function light(node: TrackedNode, focus: Focus | null): Lit | null {
  if (!focus) return null;
  if (focus.kind === "finding") {
    const finding = node.findings.find(({ id }) => id === focus.id);
    return finding ? { cpus: unionOf([finding.cpus]), subjects: new Set(finding.subjects) } : null;
  }
  if (focus.kind === "pool") {
    const pool = node.pools.find((each) => poolId(each) === focus.id);
    if (!pool) return null;
    const cpus = unionOf([pool.cpus]);
    // Stacked managers' pools overlap, and a container names only one of them.
    const members = node.containers.filter((each) =>
      pool.role === "exclusive"
        ? parseCpus(each.owned ?? "").some((cpu) => cpus.has(cpu))
        : each.manager === pool.manager && each.pool === pool.name,
    );
    return { cpus, subjects: subjectsOf(members) };
  }
  if (focus.kind === "cpu") {
    const cpu = Number(focus.id);
    if (!node.layout.some((box) => Number.isInteger(cpu) && hasCpu(box.cpus, cpu))) return null;
    const containers = node.containers.filter((container) => reach(container).some((cpus) => hasCpu(cpus, cpu)));
    return { cpus: new Set([cpu]), subjects: subjectsOf(containers) };
  }
  const containers = node.containers.filter((container) => namesContainer(focus, container));
  return containers.length ? { cpus: unionOf(containers.flatMap(reach)), subjects: subjectsOf(containers) } : null;
}

export function poolId({ manager, name }: Pool): string {
  return `${manager}/${name}`;
}

export function namesContainer(focus: Focus | null, { subject }: Container): boolean {
  return focus?.kind === "container" && (subject === focus.id || subject.startsWith(`${focus.id}/`));
}

/** A stopped container keeps its grant, but its cgroup runs nothing. */
function reach(container: Container): (string | null)[] {
  if (container.running === false) return container.exclusive ? [container.owned] : [];
  return [container.declared, allowedCpus(container)];
}

function subjectsOf(containers: Container[]): Set<string> {
  return new Set(containers.map((container) => container.subject));
}
