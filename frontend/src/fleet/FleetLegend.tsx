import type { NodeSummary } from "../api/types";
import { Legend, LoadKey, ToneKey } from "../cpus/Legend";
import { isNote, markedCpus } from "../findings/findings";
import type { FleetMode } from "./mapTones";

export function FleetLegend({ nodes, mode }: { nodes: NodeSummary[]; mode: FleetMode }) {
  return (
    <Legend>
      {mode === "load" ? (
        <LoadKey />
      ) : (
        <>
          <ToneKey tone="reserved-solid" label="reserved" />
          <ToneKey tone="shared" label="shared" />
          {nodes.some((node) => node.map?.mixed) && <ToneKey tone="mixed" label="mixed" />}
          <ToneKey tone="exclusive" label="exclusive" />
          {nodes.some((node) => node.findings.some((finding) => !isNote(finding) && markedCpus(finding))) && (
            <ToneKey tone="fault" label="in a finding" />
          )}
        </>
      )}
      {(mode === "load" || nodes.some((node) => node.map?.exclusive === null)) && (
        <ToneKey tone="unknown" label="unknown" />
      )}
      {nodes.some((node) => node.map?.offline) && <ToneKey tone="offline" label="offline" />}
    </Legend>
  );
}
