import "./node.css";

import { useMemo } from "preact/hooks";

import type { TrackedNode } from "../api/types";
import { lastHeard, type Load, loadOf } from "../cpus/load";
import { isSilent } from "../findings/findings";
import { setParams, useLocation } from "../routing/location";
import { ColourSwitch } from "../ui/ColourSwitch";
import { ContainerTable } from "./containers/ContainerTable";
import { NoContainers } from "./containers/NoContainers";
import { describeCpus } from "./cpuFacts";
import { light } from "./focus";
import { Heatmap } from "./heatmap/Heatmap";
import { HeatmapLegend } from "./heatmap/HeatmapLegend";
import { NODE_MODES } from "./heatmap/tones";
import { NodeHeader } from "./NodeHeader";
import { useOwners } from "./owners";
import { CpuDetail } from "./panels/CpuDetail";
import { Findings } from "./panels/Findings";
import { NotChecked } from "./panels/NotChecked";
import { Sources } from "./panels/Sources";
import { SelectionNote } from "./SelectionNote";
import { useFocus } from "./useFocus";

export function NodePage({ node, load: lastLoad }: { node: TrackedNode; load: Load | undefined }) {
  const cpus = useMemo(() => describeCpus(node), [node]);
  const owners = useOwners(node.containers);
  const silent = isSilent(node);
  const load = silent ? undefined : lastLoad;

  const colour = useLocation().searchParams.get("colour");
  const bare = node.managers.length === 0 && node.containers.length === 0;
  const mode = NODE_MODES.find((known) => known === colour) ?? (bare ? "load" : "owner");

  const { selected, pointed, point } = useFocus();
  const selectedLit = useMemo(() => light(node, selected), [node, selected]);
  const pointedLit = useMemo(() => light(node, pointed), [node, pointed]);
  const lit = pointedLit ?? selectedLit;
  // A single CPU is outlined, not set apart: dimming for it would make the map flicker under a moving pointer.
  const mapLit = (pointed?.kind !== "cpu" ? pointedLit : null) ?? (selected?.kind !== "cpu" ? selectedLit : null);
  const cpuFocus = [pointed, selected].find((focus) => focus?.kind === "cpu");
  const detailed = cpuFocus ? cpus.get(Number(cpuFocus.id)) : undefined;

  return (
    <div class="page node" data-silent={silent || undefined}>
      <NodeHeader node={node} heardAt={lastHeard(node, lastLoad)} />
      <div class="stack">
        {node.topology ? (
          <section class="card" aria-label="CPU map">
            <div class="toolbar">
              <ColourSwitch modes={NODE_MODES} value={mode} onChange={(chosen) => setParams({ colour: chosen })} />
              {selected && <SelectionNote selected={selected} found={selectedLit !== null} />}
              <HeatmapLegend cpus={[...cpus.values()]} pools={node.pools} mode={mode} hasLoad={Boolean(load?.known)} />
            </div>
            <Heatmap
              node={node}
              cpus={cpus}
              load={load}
              mode={mode}
              owners={owners}
              lit={mapLit}
              selected={selected}
              current={detailed?.cpu}
              point={point}
            />
          </section>
        ) : (
          <p class="notice">The agent could not read this node’s topology, so there is no map. Sources says why.</p>
        )}
        {node.containers.length > 0 ? (
          <ContainerTable node={node} owners={owners} lit={lit} selected={selected} point={point} />
        ) : (
          <NoContainers node={node} />
        )}
      </div>
      <aside class="stack">
        <Findings findings={node.findings} incomplete={node.unchecked.length > 0} selected={selected} point={point} />

        {node.topology && detailed && (
          <CpuDetail node={node} topology={node.topology} facts={detailed} percent={loadOf(load, detailed.cpu)} />
        )}
        <NotChecked unchecked={node.unchecked} />
        <Sources sources={node.sources} agentVersion={node.agent_version} />
      </aside>
    </div>
  );
}
