import type { CpuSet } from "../api/types";

/** The CPUs of a kernel list, in order. The dashboard has already checked its form and its size. */
export function parseCpus(list: CpuSet): number[] {
  const cpus: number[] = [];
  for (const [first, last] of ranges(list)) {
    for (let cpu = first; cpu <= last; cpu++) cpus.push(cpu);
  }
  return cpus;
}

export function formatCpus(cpus: Iterable<number>): CpuSet {
  const runs: [number, number][] = [];
  for (const cpu of [...new Set(cpus)].sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run?.[1] === cpu - 1) run[1] = cpu;
    else runs.push([cpu, cpu]);
  }
  return runs.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`)).join(",");
}

/** False for an unknown set too: use it to find what is known to hold a CPU, never to rule something out. */
export function hasCpu(list: CpuSet | null, cpu: number): boolean {
  return list !== null && ranges(list).some(([first, last]) => first <= cpu && cpu <= last);
}

export function countCpus(list: CpuSet): number {
  return ranges(list).reduce((count, [first, last]) => count + last - first + 1, 0);
}

/** The members of all the sets that are known. */
export function unionOf(lists: Iterable<CpuSet | null>): Set<number> {
  return new Set([...new Set(lists)].flatMap((list) => parseCpus(list ?? "")));
}

export function isSubset(part: CpuSet, whole: CpuSet): boolean {
  const members = unionOf([whole]);
  return parseCpus(part).every((cpu) => members.has(cpu));
}

export function ranges(list: CpuSet): [number, number][] {
  if (list === "") return [];
  return list.split(",").map((range) => {
    const [first, last = first] = range.split("-");
    return [Number(first), Number(last)];
  });
}
