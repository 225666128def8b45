import { useMemo } from "preact/hooks";

import { isSilent } from "../../findings/findings";
import type { Absence } from "../../past/absence";
import type { Picture } from "../../past/nodeAt";
import { Moment } from "../../time/Moment";
import { travel } from "../../time/travel";
import { describeCpus } from "../cpuFacts";
import type { Lit } from "../focus";
import { Heatmap } from "../heatmap/Heatmap";
import { useMode } from "../heatmap/useMode";
import type { Owners } from "../owners";
import { useFocus } from "../useFocus";

interface MapProps {
  owners: Owners;
  changed: ReadonlySet<number> | undefined;
  lit: Lit | null;
}

interface Props extends MapProps {
  label: string;
  side: Picture | Absence;
  /** Moves this side to another moment. */
  onMove?: (moment: number) => void;
}

export function Side({ label, side, onMove = travel, ...map }: Props) {
  const nearest = "reason" in side ? (side.lastData ?? side.nextData) : null;
  const silent = "node" in side && side.at === null && isSilent(side.node);
  return (
    <div role="group" aria-label={label} data-silent={silent || undefined}>
      <h3>
        {label}{" "}
        <span class="muted">
          · {side.at !== null ? <Moment at={side.at} /> : silent ? "the last state before it fell silent" : "live"}
        </span>
      </h3>
      {"node" in side ? (
        <SideMap node={side.node} load={silent ? undefined : side.load} {...map} />
      ) : (
        <div class="hatched no-data">
          <p class="card">
            There is no data for this moment, so nothing can be compared.{" "}
            {nearest !== null && (
              <button type="button" class="text-button" onClick={() => onMove(nearest)}>
                Use the {side.lastData === null ? "first" : "last"} data
              </button>
            )}
          </p>
        </div>
      )}
    </div>
  );
}

function SideMap({ node, load, ...map }: MapProps & Omit<Picture, "at">) {
  const cpus = useMemo(() => describeCpus(node), [node]);
  const mode = useMode(node);
  const { selected, point } = useFocus();
  if (!node.topology) return <p class="notice">The topology was unknown at this moment, so there is no map.</p>;
  return (
    <Heatmap
      node={node}
      cpus={cpus}
      load={load}
      mode={mode}
      selected={selected}
      current={undefined}
      point={point}
      {...map}
    />
  );
}
