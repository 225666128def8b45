import type { Capacity, CpuSet, Manager, Topology } from "../api/types";
import { countCpus } from "../cpus/cpuset";
import { formatNumber, plural } from "../ui/format";

export function describeHardware(topology: Topology | null): string[] {
  if (!topology) return ["topology unknown"];
  const counts = {
    socket: topology.sockets.length,
    "NUMA node": topology.numa.length,
    core: topology.cores.length,
    CPU: countCpus(topology.online),
  };
  const parts = Object.entries(counts).flatMap(([noun, count]) => (count ? plural(count, noun) : []));
  return topology.offline ? [...parts, `${formatNumber(countCpus(topology.offline))} offline`] : parts;
}

export function describeManager({ name, policy, options, topology_policy }: Manager): string {
  const settings = Object.entries(options).map(([option, value]) => (value === "true" ? option : `${option}=${value}`));
  const alignment = topology_policy && topology_policy !== "none" ? [topology_policy] : [];
  // Koordinator has no policy for a whole node, so there its absence is no unknown.
  const title = policy === null && name === "koordinator" ? name : `${name} policy ${policy ?? "unknown"}`;
  return [title, ...alignment, ...settings].join(", ");
}

export function describeCapacity({ total, held, free, largest_fit }: Capacity): string {
  const parts = [
    held === null
      ? "Exclusive CPUs held: unknown"
      : `${formatNumber(held)} of ${total === null ? "an unknown number of" : formatNumber(total)} exclusive CPUs held`,
    free === null ? "free: unknown" : `${formatNumber(free)} free`,
  ];
  return (largest_fit === null ? parts : [...parts, `largest fit ${formatNumber(largest_fit)}`]).join(" · ");
}

/** Where two managers' pools share CPUs, one of them has a capacity of nothing, so that the node's sum is right. */
export function describePoolSize(capacity: Capacity, cpus: CpuSet | null): string {
  return capacity.total === 0 && cpus ? "Adds no capacity of its own" : describeCapacity(capacity);
}
