import type { Box } from "../../api/types";
import { parseCpus } from "../../cpus/cpuset";
import { type Load, loadOf } from "../../cpus/load";
import { AsTable } from "../../ui/AsTable";
import { type CpuFacts, holderNames, remarksOn, ROLE_LABELS } from "../cpuFacts";
import { describeInterrupt, describeTask } from "./noise";

const HEADINGS = ["CPU", "Place", "Core", "Role", "Held by", "Load", "Remarks"];

interface Props {
  layout: Box[];
  cpus: ReadonlyMap<number, CpuFacts>;
  load: Load | undefined;
  changed: ReadonlySet<number> | undefined;
}

export function CpuTable({ layout, cpus, load, changed }: Props) {
  const rows = () =>
    placesOf(layout)
      .sort((a, b) => a.cpu - b.cpu)
      .flatMap(({ cpu, place, core }) => {
        const facts = cpus.get(cpu);
        if (!facts) return [];
        const percent = loadOf(load, cpu);
        const remarks = [
          ...(changed?.has(cpu) ? ["changed hands"] : []),
          ...remarksOn(facts),
          ...facts.interrupts.map(describeInterrupt),
          ...facts.host_tasks.map(describeTask),
        ];
        const busy = facts.role === "offline" ? "" : percent === null ? "unknown" : `${percent}%`;
        return [[cpu, place, core, ROLE_LABELS[facts.role], holderNames(facts), busy, remarks.join("; ")]];
      });
  return <AsTable label="The map" headings={HEADINGS} rows={rows} />;
}

function placesOf(boxes: Box[], outer: string[] = []): { cpu: number; place: string; core: string }[] {
  return boxes.flatMap((box) => {
    const labels = box.label ? [...outer, box.label] : outer;
    const place = labels.join(" · ");
    return [
      ...placesOf(box.boxes, labels),
      ...box.cores.flatMap((core) => parseCpus(core).map((cpu) => ({ cpu, place, core: box.hardware ? core : "" }))),
    ];
  });
}
