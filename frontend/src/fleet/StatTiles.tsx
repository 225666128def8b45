import type { ComponentChildren } from "preact";
import { memo } from "preact/compat";
import { useContext, useMemo } from "preact/hooks";

import { MarkIcon } from "../findings/MarkIcon";
import { ShownMoment } from "../time/shown";
import { formatNumber, plural } from "../ui/format";
import { Unknown } from "../ui/Unknown";
import type { Fleet, FleetNode } from "./fleet";
import { meanLoad, sumFleet } from "./totals";

export const StatTiles = memo(function StatTiles({ nodes, fleet }: { nodes: FleetNode[]; fleet: Fleet }) {
  const { reporting, agentless, cpus, exclusive, findings } = useMemo(() => sumFleet(nodes), [nodes]);
  const load = meanLoad(reporting, fleet.means);
  const inPast = useContext(ShownMoment) !== null;
  const severities = (["critical", "warning"] as const).filter((severity) => findings[severity]);

  return (
    <dl class="stats">
      <Stat label="Nodes reporting">
        <b>{formatNumber(reporting.length)}</b> of {formatNumber(nodes.length - agentless)}
        {agentless > 0 && <small>and {formatNumber(agentless)} without an agent</small>}
      </Stat>
      <Stat label="Exclusive CPUs held">
        {exclusive.known > 0 && (
          <>
            <b>{formatNumber(exclusive.held)}</b> of {formatNumber(exclusive.total)}{" "}
          </>
        )}
        {exclusive.unknown > 0 && <small class="unknown">unknown on {plural(exclusive.unknown, "node")}</small>}
        {exclusive.known + exclusive.unknown === 0 && "No exclusive pool"}
      </Stat>
      <Stat label="Mean load">
        {inPast ? (
          <span class="unknown">Past load is on each node’s page</span>
        ) : load === null ? (
          <Unknown />
        ) : (
          <>
            <b>{load}%</b> of {plural(cpus, "CPU")}
          </>
        )}
      </Stat>
      <Stat label="Open findings">
        {severities.length === 0 && <b>0</b>}
        {severities.map((severity) => (
          <span key={severity} class="count">
            <MarkIcon mark={severity} /> <b>{formatNumber(findings[severity])}</b> {severity}{" "}
          </span>
        ))}
        {findings.info > 0 && <small>{plural(findings.info, "note")}</small>}{" "}
        {findings.accepted > 0 && <small>{formatNumber(findings.accepted)} accepted</small>}
      </Stat>
    </dl>
  );
});

function Stat({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="card stat">
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}
