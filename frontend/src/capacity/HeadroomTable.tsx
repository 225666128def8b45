import { useState } from "preact/hooks";

import type { Headroom } from "../api/planning";
import { NodeLink } from "../fleet/NodeLinks";
import { SimulatedTag } from "../fleet/SimulatedTag";
import { Moment } from "../time/Moment";
import { Figure } from "../ui/Figure";
import { formatNumber, plural } from "../ui/format";
import { Sparkline } from "./Sparkline";

const ROWS_AT_ONCE = 50;

interface Props {
  title: string;
  rows: Headroom[];
  /** The label that the rows are groups of. */
  label?: string;
}

export function HeadroomTable({ title, rows, label }: Props) {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const columns = [
    ["total", "Exclusive CPUs"],
    ["free", "Free"],
    ["free_cores", "Free cores"],
    ["largest_fit", "Largest fit"],
    ["room", `More pods of ${rows[0]?.size}`],
  ] as const;
  return (
    <section class="card scrolling" aria-label={title}>
      <h2>{title}</h2>
      <table class="figures stacked headroom">
        <thead>
          <tr>
            <th>{label ?? (rows[0]?.node ? "Node" : "Nodes")}</th>
            {columns.map(([field, heading]) => (
              <th key={field} class="number">
                {heading}
              </th>
            ))}
            <th>Free over time</th>
            <th>Outlook</th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row) => (
            <tr key={[row.group, row.node, row.manager, row.pool, row.simulated].join()}>
              <th scope="row">
                <Name row={row} label={label} />
              </th>
              {columns.map(([field, heading]) => (
                <Figure key={field} heading={heading} value={row[field]} />
              ))}
              <td class="number" data-heading="Free over time">
                <Sparkline free={row.trend.free} total={row.total} />
              </td>
              <td>
                <Outlook row={row} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <button type="button" class="text-button" onClick={() => setShown(shown + 4 * ROWS_AT_ONCE)}>
          Show more of the {formatNumber(rows.length)}
        </button>
      )}
    </section>
  );
}

function Name({ row, label }: { row: Headroom; label?: string }) {
  if (row.node) {
    return (
      <>
        <NodeLink node={row.node} simulated={row.simulated} />{" "}
        {row.pool && <span class="muted">{`${row.manager}/${row.pool}`}</span>}
      </>
    );
  }
  return (
    <>
      {label ? (row.group ?? <span class="unknown">not known to have the label</span>) : "All"}{" "}
      {row.simulated && <SimulatedTag />}{" "}
      <span class="muted">
        {plural(row.nodes, "node")}
        {row.unknown_nodes > 0 && `, ${formatNumber(row.unknown_nodes)} of them unknown`}
      </span>
    </>
  );
}

function Outlook({ row: { trend } }: { row: Headroom }) {
  if (!trend.runs_out_at) return <span class="muted">{trend.note}</span>;
  return (
    <b>
      At {formatNumber(-(trend.cpus_per_day ?? 0))} CPUs a day, runs out around{" "}
      <Moment at={Date.parse(trend.runs_out_at)} />
    </b>
  );
}
