import { useContext, useMemo } from "preact/hooks";

import { getPicture } from "../api/history";
import type { TrackedNode } from "../api/types";
import { type Load, loadOf } from "../cpus/load";
import { setParams } from "../routing/location";
import { rfc3339 } from "../time/moments";
import { ShownMoment } from "../time/shown";
import { ColourSwitch } from "../ui/ColourSwitch";
import { SaveDrawing } from "../view/SaveMap";
import { hasAgent } from "./agent";
import { ContainerTable } from "./containers/ContainerTable";
import { NoContainers } from "./containers/NoContainers";
import { describeCpus } from "./cpuFacts";
import { light } from "./focus";
import { Heatmap } from "./heatmap/Heatmap";
import { HeatmapLegend } from "./heatmap/HeatmapLegend";
import { overlayKey, OVERLAYS, useOverlay } from "./heatmap/noise";
import { NODE_MODES } from "./heatmap/tones";
import { useMode } from "./heatmap/useMode";
import type { Owners } from "./owners";
import { CpuDetail } from "./panels/CpuDetail";
import { Findings } from "./panels/Findings";
import { Labels } from "./panels/Labels";
import { NotChecked } from "./panels/NotChecked";
import { Pools } from "./panels/Pools";
import { Sources } from "./panels/Sources";
import { SelectionNote } from "./SelectionNote";
import { useFocus } from "./useFocus";

interface Props {
  node: TrackedNode;
  load: Load | undefined;
  owners: Owners;
  loading: boolean | undefined;
}

/** The node at one moment: its map, its containers and the panels beside them. */
export function NodeState({ node, load, owners, loading }: Props) {
  const cpus = useMemo(() => describeCpus(node), [node]);
  const mode = useMode(node);
  const overlay = useOverlay();
  const at = useContext(ShownMoment);

  const { selected, pointed, point } = useFocus();
  const selectedLit = useMemo(() => light(node, selected), [node, selected]);
  const pointedLit = useMemo(() => light(node, pointed), [node, pointed]);
  const lit = pointedLit ?? selectedLit;
  // A single CPU is outlined, not set apart: dimming for it would make the map flicker under a moving pointer.
  const mapLit = (pointed?.kind !== "cpu" ? pointedLit : null) ?? (selected?.kind !== "cpu" ? selectedLit : null);
  const cpuFocus = [pointed, selected].find((focus) => focus?.kind === "cpu");
  const detailed = cpuFocus ? cpus.get(Number(cpuFocus.id)) : undefined;

  return (
    <>
      <div class="stack" aria-busy={loading}>
        {node.topology ? (
          <section class="card" aria-label="CPU map">
            <div class="toolbar">
              <ColourSwitch modes={NODE_MODES} value={mode} onChange={(chosen) => setParams({ colour: chosen })} />
              <div class="overlays" role="group" aria-label="Lay over the map">
                {Object.entries(OVERLAYS).map(([name, label]) => (
                  <button
                    key={name}
                    type="button"
                    class="button"
                    aria-pressed={name === overlay}
                    onClick={() => setParams({ overlay: name === overlay ? null : name })}
                  >
                    {label}
                  </button>
                ))}
              </div>
              <HeatmapLegend
                cpus={[...cpus.values()]}
                pools={node.pools}
                mode={mode}
                load={load}
                overlay={overlay && overlayKey(node, overlay)}
              />
            </div>
            <p class="selection">
              {selected ? (
                <SelectionNote node={node.name} selected={selected} found={selectedLit !== null} />
              ) : (
                <span class="muted">Select a CPU to see who had it.</span>
              )}
            </p>
            <Heatmap
              node={node}
              cpus={cpus}
              load={load}
              mode={mode}
              owners={owners}
              overlay={overlay}
              lit={mapLit}
              selected={selected}
              current={detailed?.cpu}
              point={point}
            >
              <SaveDrawing
                name={node.name}
                simulated={node.simulated}
                fetchSvg={() => getPicture(node.name, at === null ? undefined : rfc3339(at))}
              />
            </Heatmap>
          </section>
        ) : (
          hasAgent(node) && (
            <p class="notice">The agent could not read this node’s topology, so there is no map. Sources says why.</p>
          )
        )}
        {node.containers.length > 0 ? (
          <ContainerTable node={node} owners={owners} lit={lit} selected={selected} point={point} />
        ) : (
          <NoContainers node={node} />
        )}
      </div>
      <aside
        class="stack"
        aria-busy={loading}
        data-cpu-selected={selected?.kind === "cpu" && detailed ? true : undefined}
      >
        <Findings
          node={node.name}
          findings={node.findings}
          incomplete={node.unchecked.length > 0}
          selected={selected}
          point={point}
        />
        <Pools pools={node.pools} selected={selected} point={point} />
        {node.topology && detailed && (
          <CpuDetail node={node} topology={node.topology} facts={detailed} percent={loadOf(load, detailed.cpu)} />
        )}
        <NotChecked unchecked={node.unchecked} />
        <Labels labels={node.labels} />
        <Sources sources={node.sources} agentVersion={hasAgent(node) ? node.agent_version : null} />
      </aside>
    </>
  );
}
