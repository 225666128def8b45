import "./heatmap.css";

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

import type { TrackedNode } from "../../api/types";
import { unionOf } from "../../cpus/cpuset";
import { type Load, loadOf } from "../../cpus/load";
import { useWidth } from "../../ui/useWidth";
import type { CpuFacts } from "../cpuFacts";
import type { Focus, Lit } from "../focus";
import type { Owners } from "../owners";
import { isSame, type Point } from "../useFocus";
import { moveWithArrows } from "./arrowKeys";
import { Cell } from "./Cell";
import { CpuTable } from "./CpuTable";
import { type Drawing, Frames } from "./Frames";
import type { Overlay } from "./noise";
import { cellSize, planMap } from "./plan";
import type { NodeMode } from "./tones";

interface Props {
  node: TrackedNode;
  cpus: ReadonlyMap<number, CpuFacts>;
  load: Load | undefined;
  mode: NodeMode;
  owners: Owners;
  /** The other CPUs step back while these are lit. */
  lit: Lit | null;
  selected: Focus | null;
  /** The CPU on which the keyboard enters the map; the first by default. */
  current: number | undefined;
  point: Point;
  /** In a comparison, the CPUs that changed hands. */
  changed?: ReadonlySet<number>;
  overlay?: Overlay | null;
  /** Stands under the map, beside the way to its table. */
  children?: ComponentChildren;
}

export function Heatmap(props: Props) {
  const { node, cpus, load, mode, owners, lit, selected, current, point, changed, overlay, children } = props;
  const [element, width] = useWidth<HTMLDivElement>();
  const rows = useMemo(() => planMap(node.layout, width, cellSize(cpus.size)), [node.layout, width, cpus.size]);
  const cellWidth = Math.min(...rows.map(({ plan }) => plan.cellWidth));
  const freeCpus = node.capacity?.free_cpus ?? null;
  const tabStop = current ?? cpus.keys().next().value;

  const drawing: Drawing = {
    free: freeCpus === null ? null : unionOf([freeCpus]),
    kindOf: (cpu) => cpus.get(cpu)?.kind ?? null,
    cell(cpu) {
      const facts = cpus.get(cpu);
      const holder = facts?.holders[0];
      return (
        facts && (
          <Cell
            key={cpu}
            facts={facts}
            mode={mode}
            percent={loadOf(load, cpu)}
            slot={holder && owners.get(holder.subject)}
            lit={lit?.cpus.has(cpu) ?? false}
            selected={isSame(selected, "cpu", String(cpu))}
            changed={changed?.has(cpu) ?? false}
            overlay={overlay ?? null}
            tabStop={cpu === tabStop}
            point={point}
          />
        )
      );
    },
  };

  return (
    <>
      <div
        ref={element}
        class="heatmap"
        style={{ "--cell-width": `${cellWidth}px`, "--cell-height": `${cellSize(cpus.size).height}px` }}
        data-dense={cellWidth < (cpus.size > 128 ? 48 : 36) || undefined}
        data-dim={lit?.cpus.size ? true : undefined}
        onKeyDown={moveWithArrows}
        onMouseLeave={() => point(null)}
      >
        {rows.map((row, index) => (
          <Frames key={index} {...row} drawing={drawing} />
        ))}
      </div>
      {children}
      <CpuTable layout={node.layout} cpus={cpus} load={load} changed={changed} />
    </>
  );
}
