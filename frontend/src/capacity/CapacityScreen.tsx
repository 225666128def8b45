import "./capacity.css";

import { useCallback } from "preact/hooks";

import { Answered, AsOf } from "../api/Answered";
import { type Headroom, listCapacity } from "../api/planning";
import { type AskAt, useAnswerAt } from "../api/useAnswerAt";
import type { PageProps } from "../app/page";
import { useLocation } from "../routing/location";
import { windowStart } from "../time/windows";
import { ParamChoice, useChoice } from "../ui/ParamChoice";
import { ParamField } from "../ui/ParamField";
import { useTitle } from "../ui/useTitle";
import { HeadroomTable } from "./HeadroomTable";

const REFRESH_MS = 30_000;
const WINDOWS = ["7 days", "1 day", "30 days"] as const;
const PARTS = ["node", "pool"] as const;

export function CapacityScreen({ time }: PageProps) {
  useTitle("Capacity");
  const params = useLocation().searchParams;
  const selector = params.get("selector") ?? undefined;
  const label = params.get("group_by") ?? undefined;
  const size = params.has("size") ? Number(params.get("size")) : undefined;
  const window = useChoice("window", WINDOWS);
  const per = useChoice("per", PARTS);
  const ask = useCallback<AskAt<[Headroom[], Headroom[]]>>(
    (at, signal) => {
      const query = { at, selector, size, from: windowStart(window, at) };
      return Promise.all([
        listCapacity({ ...query, per: "group", group_by: label }, signal),
        listCapacity({ ...query, per }, signal),
      ]);
    },
    [selector, label, size, window, per],
  );
  const answer = useAnswerAt(ask, time.at, REFRESH_MS);
  return (
    <div class="stack">
      <div class="node-head">
        <h1>Capacity</h1>
        <AsOf answer={answer} />
      </div>
      <div class="filters">
        <ParamField name="size" label="Pod size" placeholder="2 CPUs" />
        <ParamField name="group_by" label="Group by" placeholder="a label, such as pool" />
        <ParamField name="selector" label="Labels" placeholder="such as zone=a" />
        <ParamChoice name="per" label="List each" choices={PARTS} />
        <ParamChoice name="window" label="Trend over" choices={WINDOWS} />
      </div>
      <Answered what="the capacity" answer={answer}>
        {([groups, parts]) =>
          groups.length === 0 ? (
            <p class="card">No node here has an exclusive pool.</p>
          ) : (
            <>
              <HeadroomTable title={label ? `By ${label}` : "Together"} rows={groups} label={label} />
              <HeadroomTable title={`Each ${per}, tightest first`} rows={tightestFirst(parts)} />
            </>
          )
        }
      </Answered>
    </div>
  );
}

function tightestFirst(rows: Headroom[]): Headroom[] {
  const last = Number.MAX_SAFE_INTEGER;
  return [...rows].sort((a, b) => (a.room ?? last) - (b.room ?? last) || (a.free ?? last) - (b.free ?? last));
}
