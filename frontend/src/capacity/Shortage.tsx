import type { Headroom } from "../api/planning";
import { NodeLinks } from "../fleet/NodeLinks";
import { SimulatedTag } from "../fleet/SimulatedTag";
import { formatNumber, plural } from "../ui/format";
import { groupBy } from "../ui/groupBy";

const MOST_NAMED = 12;

/** Which nodes are out of CPUs, and what is left in all. Each row is one node's, or one pool's. */
export function Shortage({ rows, noun }: { rows: Headroom[]; noun: string }) {
  const full = rows.filter(({ free }) => free === 0);
  const tight = rows.filter(({ free, room }) => free !== 0 && room === 0);
  const unknown = rows.filter(({ free }) => free === null);
  const known = rows.filter(({ free }) => free !== null);
  const pod = `a pod of ${plural(rows[0]?.size ?? 0, "CPU")}`;
  return (
    <section class="card shortage" aria-label="Out of CPUs">
      <h2>
        {full.length > 0
          ? `${formatNumber(full.length)} of ${plural(rows.length, noun)} ${full.length === 1 ? "is" : "are"}`
          : `No ${noun} is${unknown.length > 0 ? " known to be" : ""}`}{" "}
        out of exclusive CPUs
      </h2>
      <dl class="facts">
        <Named title="None free" rows={full} />
        <Named title={`Some free, but no room for ${pod}`} rows={tight} />
        <Named title="Unknown" rows={unknown} />
        <dt>In all</dt>
        <dd>
          {known.length === 0 && "Unknown"}
          {groupBy(known, ({ simulated }) => String(simulated)).map(([key, alike]) => (
            <p key={key}>
              {formatNumber(sum(alike, "free"))} of {plural(sum(alike, "total"), "CPU")} free, with room for{" "}
              {plural(sum(alike, "room"), "more pod")} of {alike[0].size} {alike[0].simulated && <SimulatedTag />}
            </p>
          ))}
        </dd>
      </dl>
    </section>
  );
}

function Named({ title, rows }: { title: string; rows: Headroom[] }) {
  const nodes = groupBy(rows, ({ node }) => node ?? "").map(([node, [{ simulated }]]) => ({ node, simulated }));
  if (nodes.length === 0) return null;
  return (
    <>
      <dt>{title}</dt>
      <dd>
        <NodeLinks nodes={nodes} most={MOST_NAMED} />
      </dd>
    </>
  );
}

function sum(rows: Headroom[], figure: "free" | "total" | "room"): number {
  return rows.reduce((total, row) => total + (row[figure] ?? 0), 0);
}
