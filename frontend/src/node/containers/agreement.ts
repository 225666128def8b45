import type { Container, CpuSet } from "../../api/types";
import { formatCpus, isSubset, parseCpus } from "../../cpus/cpuset";

/** How enforced compares with declared. None of these is a fault by itself: only a finding says that. */
export type Agreement = "matches" | "within" | "by-affinity" | "differs";

/** CMK sets its tasks' affinity and leaves their cgroups alone. */
function pinsByAffinity({ manager }: Container): boolean {
  return manager === "cmk";
}

/** Where it may run: what its cgroup allows, or under CMK what its threads do. */
export function allowedCpus(container: Container): CpuSet | null {
  return pinsByAffinity(container) ? container.affinity : container.enforced;
}

/** Null when either set is unknown or nothing runs. Offline CPUs are left out of both. */
export function agreementOf(container: Container, offline: ReadonlySet<number>): Agreement | null {
  if (container.declared === null || container.enforced === null || container.running === false) return null;
  if (container.declared === container.enforced) return "matches";
  const online = (cpus: CpuSet) => formatCpus(parseCpus(cpus).filter((cpu) => !offline.has(cpu)));
  const [declared, enforced] = [online(container.declared), online(container.enforced)];
  if (declared === enforced) return "matches";
  if (pinsByAffinity(container)) return "by-affinity";
  return enforced !== "" && isSubset(enforced, declared) ? "within" : "differs";
}
