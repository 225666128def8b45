import "./compare.css";

import { useMemo, useState } from "preact/hooks";

import { Failure } from "../../api/Failure";
import type { Answer } from "../../api/useAnswer";
import type { Absence } from "../../past/absence";
import type { Picture } from "../../past/nodeAt";
import { TimeField } from "../../time/TimeField";
import { compareWith } from "../../time/travel";
import { plural } from "../../ui/format";
import type { Lit } from "../focus";
import type { Owners } from "../owners";
import { ContainerChanges } from "./ContainerChanges";
import { changedHands } from "./difference";
import { FindingChanges } from "./FindingChanges";
import { Side } from "./Side";

interface Props {
  name: string;
  chosen: Picture | Absence;
  other: Answer<Picture | Absence>;
  otherAt: number;
  owners: Owners;
  revision: string;
}

/** Two moments, the earlier on the left. */
export function Compare({ name, chosen, other, otherAt, owners, revision }: Props) {
  const [lit, setLit] = useState<Lit | null>(null);
  const sides = other.value && !other.error ? [other.value, chosen] : [];
  const [first, second] = sides.sort((a, b) => (a.at ?? Infinity) - (b.at ?? Infinity));
  const [before, after] = [first, second].map((side) => (side && "node" in side ? side.node : undefined));
  const changed = useMemo(() => before && after && changedHands(before, after), [before, after]);
  const incomplete = [before, after].some((node) => node?.sources.some(({ status }) => status === "error"));

  return (
    <section class="stack compare" aria-label="Comparison" aria-busy={other.loading}>
      <div class="card">
        <div class="toolbar">
          <h2>
            Two moments{" "}
            {changed && (
              <span class="muted">
                · <i class="changed" /> {plural(changed.size, "CPU")} changed hands
              </span>
            )}
          </h2>
          <div class="compare-controls">
            <span class="muted">Shift-click the timeline, or type the other moment</span>
            <TimeField label="Compare with" value={otherAt} onChange={compareWith} />
            <button type="button" class="text-button" onClick={() => compareWith(null)}>
              Stop comparing
            </button>
          </div>
        </div>
        {other.error && <Failure what="the other moment" error={other.error} retry={other.retry} />}
        <div class="sides">
          {sides.map((side, index) => (
            <Side
              key={index}
              label={index ? "After" : "Before"}
              side={side}
              onMove={side === chosen ? undefined : compareWith}
              owners={owners}
              changed={changed}
              lit={lit}
            />
          ))}
        </div>
      </div>
      {incomplete && (
        <p class="notice">
          A source could not be read at one of these moments, so a container may only seem to have come or gone.
        </p>
      )}
      {before && after && first?.at != null && second && (
        <div class="page">
          <ContainerChanges before={before} after={after} owners={owners} onPoint={setLit} />
          <FindingChanges name={name} from={first.at} to={second.at} revision={revision} />
        </div>
      )}
    </section>
  );
}
