import type { Pool } from "../../api/types";
import { Legend, LoadKey, Swatch, ToneKey } from "../../cpus/Legend";
import type { Load } from "../../cpus/load";
import { MarkIcon } from "../../findings/MarkIcon";
import { formatDuration } from "../../ui/format";
import { type CpuFacts, ROLE_LABELS } from "../cpuFacts";
import { OTHER_TENANTS } from "../owners";
import type { NodeMode } from "./tones";

const ROLES = ["reserved", "shared", "mixed", "ungranted", "unmanaged", "unknown"] as const;
const MARKS = ["critical", "warning", "info", "settling"] as const;

interface Props {
  cpus: CpuFacts[];
  pools: Pool[];
  mode: NodeMode;
  load: Load | undefined;
  /** What the tags of an overlay mean. */
  overlay?: string | null;
}

/** Explains only what is on this map. */
export function HeatmapLegend({ cpus, pools, mode, load, overlay }: Props) {
  const hasLoad = Boolean(load?.known);
  const roles = new Set(cpus.map((facts) => facts.role));
  const marks = new Set(cpus.map((facts) => facts.mark));
  return (
    <Legend>
      {mode === "load" ? (
        <LoadKey />
      ) : (
        ROLES.filter((role) => roles.has(role)).map((role) => (
          <ToneKey key={role} tone={role} label={ROLE_LABELS[role]} />
        ))
      )}
      {mode !== "load" && pools.some((pool) => pool.role === "reserved" && pool.cpus === null) && (
        <li class="unknown">reserved CPUs unknown</li>
      )}
      {mode === "role" && roles.has("exclusive") && <ToneKey tone="exclusive" label="exclusive" />}
      {mode === "owner" && roles.has("exclusive") && (
        <li>
          <span class="ramp">
            <Swatch tone="owner-0" />
            <Swatch tone="owner-1" />
            <Swatch tone="owner-3" />
          </span>
          exclusive
        </li>
      )}
      {mode === "owner" && cpus.some((facts) => facts.holders[0]?.subject === OTHER_TENANTS) && (
        <ToneKey tone="taken" label="taken by other tenants" />
      )}
      {mode !== "load" && cpus.some((facts) => facts.holders[0]?.running === false) && (
        <li>
          <span class="swatch" data-tone="exclusive" data-stopped /> holder not running
        </li>
      )}
      {cpus.some((facts) => facts.promisedTo.length > 0) && (
        <li>
          <span class="swatch baseline-key" data-tone="shared">
            <i class="baseline" />
          </span>{" "}
          promised at first admission
        </li>
      )}
      {roles.has("offline") && <ToneKey tone="offline" label="offline" />}
      {(["isolated", "tickless"] as const)
        .filter((flag) => cpus.some((facts) => facts[flag]))
        .map((flag) => (
          <li key={flag}>
            <i class={flag} /> {flag}
          </li>
        ))}
      {MARKS.filter((mark) => marks.has(mark)).map((mark) => (
        <li key={mark}>
          <MarkIcon mark={mark} /> {mark === "info" ? "note" : mark}
        </li>
      ))}
      <li>
        <span class="bar" data-unknown={!hasLoad || undefined}>
          {hasLoad && <span style={{ width: "60%" }} />}
        </span>
        {hasLoad ? "load" : "load unknown"}
        {load?.stepSeconds && `, mean of ${formatDuration(load.stepSeconds)}`}
      </li>
      {overlay && (
        <li>
          <span class="overlay-tag">n</span> {overlay}
        </li>
      )}
    </Legend>
  );
}
