import type { Container, TrackedNode } from "../api/types";
import { hasCpu, unionOf } from "../cpus/cpuset";

/** What the user points at or has selected. A container may also be given as "namespace/pod", for all of a pod's. */
export interface Focus {
  kind: "cpu" | "container" | "finding";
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
  if (focus.kind === "cpu") {
    const cpu = Number(focus.id);
    if (!node.layout.some((box) => Number.isInteger(cpu) && hasCpu(box.cpus, cpu))) return null;
    const containers = node.containers.filter((container) => reach(container).some((cpus) => hasCpu(cpus, cpu)));
    return { cpus: new Set([cpu]), subjects: subjectsOf(containers) };
  }
  const containers = node.containers.filter((container) => namesContainer(focus, container));
  return containers.length ? { cpus: unionOf(containers.flatMap(reach)), subjects: subjectsOf(containers) } : null;
}

export function namesContainer(focus: Focus | null, { subject }: Container): boolean {
  return focus?.kind === "container" && (subject === focus.id || subject.startsWith(`${focus.id}/`));
}

/** A stopped container keeps its grant, but its cgroup runs nothing. */
function reach(container: Container): (string | null)[] {
  if (container.running === false) return container.exclusive ? [container.declared] : [];
  return [container.declared, container.enforced];
}

function subjectsOf(containers: Container[]): Set<string> {
  return new Set(containers.map((container) => container.subject));
}
