import "./fleet.css";

import { useContext, useMemo } from "preact/hooks";

import type { NodeSummary } from "../api/types";
import type { Load } from "../cpus/load";
import { setParams, useLocation } from "../routing/location";
import { Moment } from "../time/Moment";
import { ShownMoment } from "../time/shown";
import { ColourSwitch } from "../ui/ColourSwitch";
import { formatNumber, plural } from "../ui/format";
import { FleetLegend } from "./FleetLegend";
import { FLEET_MODES } from "./mapTones";
import { NeedsAttention } from "./NeedsAttention";
import { NodeGrid } from "./NodeGrid";
import { orderNodes, searchNodes } from "./search";
import { StatTiles } from "./StatTiles";

interface Props {
  nodes: ReadonlyMap<string, NodeSummary>;
  loads: ReadonlyMap<string, Load>;
}

export function FleetPage({ nodes: byName, loads }: Props) {
  const params = useLocation().searchParams;
  const at = useContext(ShownMoment);
  const query = params.get("q")?.trim() ?? "";
  const nodes = useMemo(() => orderNodes(byName.values()), [byName]);
  const matches = useMemo(() => searchNodes(nodes, query), [nodes, query]);
  // Without a CPU manager anywhere, every map would be one flat colour.
  const managed = nodes.some((node) => node.managers.length > 0);
  const mode = FLEET_MODES.find((known) => known === params.get("colour")) ?? (managed ? "role" : "load");
  const simulated = nodes.filter((node) => node.simulated).length;

  return (
    <div class="page fleet" data-searching={query ? true : undefined}>
      <div class="wide">
        <StatTiles nodes={nodes} loads={loads} />
      </div>
      <section class="card" aria-label="Nodes">
        <div class="toolbar">
          <div class="fleet-title">
            <ColourSwitch modes={FLEET_MODES} value={mode} onChange={(colour) => setParams({ colour })} />
            <h1>
              {query && `${formatNumber(matches.length)} of `}
              {plural(nodes.length, "node")} <span class="muted">· worst first</span>
              {at !== null && (
                <span class="as-of">
                  {" "}
                  · at <Moment at={at} />
                </span>
              )}
            </h1>
            {simulated > 0 && (
              <span class="badge simulated" title="Nodes tagged “sim” are not real machines.">
                {simulated === nodes.length ? "Simulated fleet" : `${formatNumber(simulated)} simulated`}
              </span>
            )}
          </div>
          <FleetLegend nodes={nodes} mode={mode} />
        </div>
        {at !== null && mode === "load" && (
          <p class="notice">The fleet’s maps have no past load. Open a node to see its load at this moment.</p>
        )}
        {matches.length > 0 ? (
          <NodeGrid query={query} matches={matches} loads={loads} mode={mode} />
        ) : (
          <p class="no-match">
            No node, namespace, pod, label, manager or finding code matches “{query}”.{" "}
            <button type="button" class="text-button" onClick={() => setParams({ q: null })}>
              Clear the search
            </button>
          </p>
        )}
      </section>
      <aside>
        <NeedsAttention nodes={nodes} />
      </aside>
    </div>
  );
}
