import type { Capacity, Manager, Topology } from "../api/types";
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
  return [`${name} policy ${policy ?? "unknown"}`, ...alignment, ...settings].join(", ");
}

export function describeCapacity({ total, held, free, largest_fit }: Capacity): string {
  const parts = [
    held === null
      ? "Exclusive CPUs held: unknown"
      : `${held} of ${total ?? "an unknown number of"} exclusive CPUs held`,
    free === null ? "free: unknown" : `${free} free`,
  ];
  return (largest_fit === null ? parts : [...parts, `largest fit ${largest_fit}`]).join(" · ");
}
