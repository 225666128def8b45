import "./waste.css";

import { useCallback } from "preact/hooks";

import { Answered, AsOf } from "../api/Answered";
import { listWaste, type Waste } from "../api/planning";
import { type AskAt, useAnswerAt } from "../api/useAnswerAt";
import type { PageProps } from "../app/page";
import { useLocation } from "../routing/location";
import { windowStart } from "../time/windows";
import { ParamChoice, useChoice } from "../ui/ParamChoice";
import { ParamField } from "../ui/ParamField";
import { useTitle } from "../ui/useTitle";
import { WasteTable } from "./WasteTable";

const REFRESH_MS = 300_000;
const WINDOWS = ["1 day", "1 hour", "7 days", "30 days"] as const;
const GROUPS = ["workload", "namespace"] as const;

export function WasteScreen({ time }: PageProps) {
  useTitle("Waste");
  const params = useLocation().searchParams;
  const selector = params.get("selector") ?? undefined;
  const namespace = params.get("namespace") ?? undefined;
  const window = useChoice("window", WINDOWS);
  const group = useChoice("group_by", GROUPS);
  const ask = useCallback<AskAt<Waste[]>>(
    (at, signal) => listWaste({ at, selector, namespace, group_by: group, from: windowStart(window, at) }, signal),
    [selector, namespace, group, window],
  );
  const answer = useAnswerAt(ask, time.at, REFRESH_MS);
  return (
    <div class="stack">
      <div class="page-head">
        <h1>Waste</h1>
        <AsOf answer={answer} />
      </div>
      <p class="muted">Exclusive CPUs that did no work. A sufficient size covers every 10 s peak, with no margin.</p>
      <div class="filters">
        <ParamField name="namespace" label="Namespace" placeholder="all" />
        <ParamField name="selector" label="Labels" placeholder="such as pool=ran" />
        <ParamChoice name="group_by" label="By" choices={GROUPS} />
        <ParamChoice name="window" label="Over" choices={WINDOWS} />
      </div>
      <Answered what="the waste" answer={answer}>
        {(rows) => (rows.length ? <WasteTable rows={rows} /> : <p class="card">No pod here holds exclusive CPUs.</p>)}
      </Answered>
    </div>
  );
}
