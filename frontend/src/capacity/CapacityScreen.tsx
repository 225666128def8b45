import "./capacity.css";

import { useCallback } from "preact/hooks";

import { Answered, AsOf } from "../api/Answered";
import { encodeQuery } from "../api/http";
import { type Headroom, listCapacity } from "../api/planning";
import { type AskAt, useAnswerAt } from "../api/useAnswerAt";
import type { PageProps } from "../app/page";
import { useLocation } from "../routing/location";
import { windowStart } from "../time/windows";
import { ParamChoice, ParamSwitch, useChoice } from "../ui/ParamChoice";
import { ParamField } from "../ui/ParamField";
import { useTitle } from "../ui/useTitle";
import { HeadroomTable } from "./HeadroomTable";
import { Shortage } from "./Shortage";

const REFRESH_MS = 30_000;
const WINDOWS = ["7 days", "1 day", "30 days"] as const;
const PARTS = ["node", "pool", "fleet"] as const;

/** The rows with what they are rows of, which the address may have changed since. */
interface Table {
  rows: Headroom[];
  per: "node" | "pool" | "group";
  label: string | undefined;
  csvUrl: string;
}

export function CapacityScreen({ time }: PageProps) {
  useTitle("Capacity");
  const params = useLocation().searchParams;
  const selector = params.get("selector") ?? undefined;
  const label = params.get("group_by") ?? undefined;
  const size = params.has("size") ? Number(params.get("size")) : undefined;
  const window = useChoice("window", WINDOWS);
  const part = useChoice("per", PARTS);
  const ask = useCallback<AskAt<Table>>(
    async (at, signal) => {
      const per = label || part === "fleet" ? "group" : part;
      const query = { at, selector, size, from: windowStart(window, at), per, group_by: label } as const;
      const csvUrl = `api/v1/capacity/?${encodeQuery({ ...query, format: "csv" })}`;
      return { rows: await listCapacity(query, signal), per, label, csvUrl };
    },
    [selector, label, size, window, part],
  );
  const answer = useAnswerAt(ask, time.at, REFRESH_MS);
  return (
    <div class="stack">
      <div class="page-head">
        <h1>Capacity</h1>
        <AsOf answer={answer} />
      </div>
      <div class="filters">
        <div>{!label && <ParamSwitch name="per" label="A row for each" choices={PARTS} />}</div>
        <ParamField name="size" label="Pod size" placeholder="2 CPUs" />
        <ParamField name="group_by" label="Group by" placeholder="a label, such as pool" />
        <ParamField name="selector" label="Labels" placeholder="such as zone=a" />
        <ParamChoice name="window" label="Trend over" choices={WINDOWS} />
      </div>
      <Answered what="the capacity" answer={answer}>
        {(table) => <Capacity {...table} />}
      </Answered>
    </div>
  );
}

function Capacity({ rows, per, label, csvUrl }: Table) {
  if (rows.length === 0) return <p class="card">No node here has an exclusive pool.</p>;
  return (
    <>
      {per === "group" ? (
        <HeadroomTable title={label ? `By ${label}` : "Together"} rows={rows} label={label} />
      ) : (
        <>
          <Shortage rows={rows} noun={per} />
          <HeadroomTable title={`Each ${per}, tightest first`} rows={tightestFirst(rows)} />
        </>
      )}
      <p>
        <a href={csvUrl}>Download as CSV</a>
      </p>
    </>
  );
}

function tightestFirst(rows: Headroom[]): Headroom[] {
  const last = Number.MAX_SAFE_INTEGER;
  return rows.toSorted((a, b) => (a.room ?? last) - (b.room ?? last) || (a.free ?? last) - (b.free ?? last));
}
