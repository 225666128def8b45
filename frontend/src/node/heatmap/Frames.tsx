import type { ComponentChildren } from "preact";

import type { Box } from "../../api/types";
import { parseCpus } from "../../cpus/cpuset";
import { plural } from "../../ui/format";
import type { Plan } from "./plan";

const LABEL_CHARACTER = 7;

export interface Drawing {
  cell: (cpu: number) => ComponentChildren;
  kindOf: (cpu: number) => string | null;
  /** The CPUs that could still be granted; null when that is unknown or the node grants none. */
  free: ReadonlySet<number> | null;
}

export function Frames({ boxes, plan, drawing }: { boxes: Box[]; plan: Plan; drawing: Drawing }) {
  return (
    <div class="frames" style={{ "--columns": plan.columns }}>
      {boxes.map((box, index) => {
        const inner = plan.inner[index];
        return inner && <Frame key={box.cpus} box={box} plan={inner} drawing={drawing} />;
      })}
    </div>
  );
}

function Frame({ box, plan, drawing }: { box: Box; plan: Plan; drawing: Drawing }) {
  const cores = box.cores.map(parseCpus);
  const { free } = drawing;
  const freeCores = free && cores.filter((core) => core.every((cpu) => free.has(cpu))).length;
  const freeText = `${freeCores ?? 0} of ${plural(cores.length, "core")} free`;

  const counted = cores.length > 0 && freeCores !== null && box.hardware;
  return (
    <div class={box.boxes.length ? "frame" : "frame leaf"} role="group" aria-label={box.label || "CPUs"}>
      <p class="frame-label">
        <b>{box.label || "CPUs"}</b>{" "}
        {counted && (
          <span class="muted" title={freeText}>
            {plan.width >= LABEL_CHARACTER * (box.label + freeText).length
              ? freeText
              : `${freeCores}/${cores.length} free`}
          </span>
        )}
      </p>
      {box.boxes.length ? (
        <Frames boxes={box.boxes} plan={plan} drawing={drawing} />
      ) : (
        <Cores cores={cores} columns={plan.columns} drawing={drawing} />
      )}
    </div>
  );
}

function Cores({ cores, columns, drawing }: { cores: number[][]; columns: number; drawing: Drawing }) {
  const byKind = new Map<string | null, number[][]>();
  for (const core of cores) {
    const kind = drawing.kindOf(core[0] ?? -1);
    byKind.set(kind, [...(byKind.get(kind) ?? []), core]);
  }
  return (
    <div class="kinds">
      {[...byKind].map(([kind, members]) => (
        <div key={kind}>
          {kind && <p class="kind-label">{kind}</p>}
          <div class="cores" style={{ "--columns": Math.min(columns, members.length) }}>
            {members.map((core) => (
              <div key={core[0]} class="core">
                {core.map(drawing.cell)}
              </div>
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}
