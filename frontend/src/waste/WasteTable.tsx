import { useState } from "preact/hooks";

import type { Waste, WastedGrant } from "../api/planning";
import { countCpus } from "../cpus/cpuset";
import { Prose } from "../findings/Prose";
import { NodeLink } from "../fleet/NodeLinks";
import { SimulatedTag } from "../fleet/SimulatedTag";
import { Figure } from "../ui/Figure";
import { formatDuration, plural } from "../ui/format";
import { Some } from "../ui/Some";

const COLUMNS = [
  ["held", "Held"],
  ["idle", "Idle"],
  ["stale", "Stale"],
  ["stranded", "Stranded"],
  ["sufficient", "Would suffice"],
  ["unjudged", "Not judged"],
] as const;

export function WasteTable({ rows }: { rows: Waste[] }) {
  return (
    <section class="card scrolling" aria-label="Exclusive CPUs">
      <table class="figures stacked waste">
        <thead>
          <tr>
            <th>Holder</th>
            {COLUMNS.map(([field, title]) => (
              <th key={field} class="number">
                {title}
              </th>
            ))}
            <th>Where</th>
          </tr>
        </thead>
        {rows.map((row) => (
          <Holder key={[row.namespace, row.workload, row.simulated].join()} row={row} />
        ))}
      </table>
    </section>
  );
}

function Holder({ row }: { row: Waste }) {
  const [open, setOpen] = useState(false);
  return (
    <tbody>
      <tr>
        <th scope="row">
          {row.namespace ?? <span class="unknown">unknown pods</span>} <span class="muted">{row.workload}</span>{" "}
          {row.simulated && <SimulatedTag />}
        </th>
        {COLUMNS.map(([field, title]) => (
          <Figure key={field} heading={title} value={row[field]} />
        ))}
        <td>
          {row.grants.length > 0 && (
            <button type="button" class="text-button" aria-expanded={open} onClick={() => setOpen(!open)}>
              {plural(row.grants.length, "container")}
            </button>
          )}
        </td>
      </tr>
      {open && (
        <tr>
          <td colSpan={COLUMNS.length + 2} class="wasted-grants">
            <Some items={row.grants} most={20}>
              {(grant) => (
                <>
                  <NodeLink node={grant.node} simulated={row.simulated} />{" "}
                  <Prose text={describeGrant(grant)} subjects={[grant.subject]} node={grant.node} />
                </>
              )}
            </Some>
          </td>
        </tr>
      )}
    </tbody>
  );
}

function describeGrant({ kind, subject, cpus, ...load }: WastedGrant): string {
  const size = `${plural(countCpus(cpus), "CPU")} (${cpus})`;
  if (kind === "stale") return `${subject} is gone or finished, and is still granted ${size}.`;
  if (kind === "stranded") return `${subject} has finished, and its pod did not reuse ${size}.`;
  const used = `used ${load.mean_used} on average and at most ${load.peak_used}`;
  return `${subject} holds ${size}, and in ${formatDuration(load.observed_seconds ?? 0)} ${used}: ${load.sufficient} would have sufficed.`;
}
