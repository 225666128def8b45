import { memo } from "preact/compat";

import { Legend, LoadKey, Swatch, ToneKey } from "../cpus/Legend";
import { isNote, isOpen, markedCpus } from "../findings/findings";
import { MarkIcon } from "../findings/MarkIcon";
import { setParams } from "../routing/location";
import { type FleetNode, isUnheard } from "./fleet";
import type { FleetMode } from "./map/tones";
import type { OwnerColours } from "./owners";

interface Props {
  nodes: FleetNode[];
  mode: FleetMode;
  owners: OwnerColours | null;
  isMixed: boolean;
}

export const FleetLegend = memo(function FleetLegend({ nodes, mode, owners, isMixed }: Props) {
  const byRole = mode === "role" || mode === "owner";
  const isMarked = ({ findings }: FleetNode) => findings.some((one) => isOpen(one) && !isNote(one) && markedCpus(one));
  return (
    <Legend>
      {[...(owners ?? [])].map(([namespace, colour]) => (
        <li key={namespace}>
          <Swatch tone={`owner-${colour}`} />
          <button type="button" title="Show only its pods" onClick={() => setParams({ q: `${namespace}/` })}>
            {namespace}
          </button>
        </li>
      ))}
      {mode === "owner" && <ToneKey tone="taken" label="others" />}
      {mode === "role" && <ToneKey tone="exclusive" label="exclusive" />}
      {byRole && <ToneKey tone="shared" label="shared" />}
      {byRole && <ToneKey tone={mode === "role" ? "reserved-solid" : "reserved-plain"} label="reserved" />}
      {byRole && nodes.some((node) => node.map?.mixed) && <ToneKey tone="mixed" label="mixed" />}
      {mode === "role" && nodes.some(isMarked) && <ToneKey tone="fault" label="in a finding" />}
      {mode === "load" && <LoadKey />}
      {mode === "free" && (
        <>
          <ToneKey tone="free-core" label="free whole core" />
          <ToneKey tone="free-thread" label="free, but its sibling is not" />
          <ToneKey tone="shared" label="not to be had" />
        </>
      )}
      {mode === "findings" && (
        <>
          {(["critical", "warning", "info"] as const).map((severity) => (
            <li key={severity}>
              <MarkIcon mark={severity} label="" /> {severity === "info" ? "note" : severity}
            </li>
          ))}
          <ToneKey tone="shared" label="no open finding" />
        </>
      )}
      {(mode === "load" || (mode !== "findings" && nodes.some((node) => node.map?.exclusive === null))) && (
        <ToneKey tone="unknown" label="unknown" />
      )}
      {nodes.some((node) => node.map?.offline) && <ToneKey tone="offline" label="offline" />}
      {nodes.some(isUnheard) && <ToneKey tone="unheard" label="not heard from" />}
      {isMixed && <ToneKey tone="simulated" label="simulated" />}
    </Legend>
  );
});
