import "./outliers.css";

import { useCallback, useMemo } from "preact/hooks";

import { Answered, AsOf } from "../api/Answered";
import { compareNodes, listOutliers } from "../api/diagnosis";
import type { Comparison, Outlier } from "../api/types";
import { type AskAt, useAnswerAt } from "../api/useAnswerAt";
import type { PageProps } from "../app/page";
import { labelKeys } from "../fleet/grouping";
import { useLiveFleet } from "../live/useLiveFleet";
import { useThrottled } from "../live/useThrottled";
import { useLocation } from "../routing/location";
import { compareNames } from "../ui/format";
import { ParamField } from "../ui/ParamField";
import { useTitle } from "../ui/useTitle";
import { Pools } from "./Pools";
import { SideBySide } from "./SideBySide";

const REFRESH_MS = 30_000;

export function CompareScreen({ feed, time }: PageProps) {
  useTitle("Compare");
  const params = useLocation().searchParams;
  const [by, selector, a, b] = ["by", "selector", "a", "b"].map((name) => params.get(name) ?? undefined);
  const askPools = useCallback<AskAt<Outlier[]>>(
    (at, signal) => listOutliers({ at, selector, group_by: by }, signal),
    [by, selector],
  );
  const askPair = useMemo<AskAt<Comparison> | null>(
    () => (a && b ? (at, signal) => compareNodes(a, b, { at }, signal) : null),
    [a, b],
  );
  const pools = useAnswerAt(askPools, time.at, REFRESH_MS);
  const pair = useAnswerAt(askPair, time.at, REFRESH_MS);
  const nodes = useThrottled(useLiveFleet(feed)?.nodes, REFRESH_MS);
  const known = useMemo(
    () => nodes && { names: [...nodes.keys()].sort(compareNames), labels: labelKeys([...nodes.values()]) },
    [nodes],
  );

  return (
    <div class="stack">
      <div class="page-head">
        <h1>Compare</h1>
        <AsOf answer={pools} />
      </div>
      <section class="card stack" aria-label="Side by side">
        <div class="filters">
          <h2>Two nodes side by side</h2>
          <ParamField name="a" label="Node" placeholder="a node’s name" suggestions={known?.names} />
          <ParamField name="b" label="Beside" placeholder="another" suggestions={known?.names} />
        </div>
        {askPair && (
          <Answered what="the two nodes" answer={pair}>
            {(comparison) => <SideBySide comparison={comparison} />}
          </Answered>
        )}
      </section>
      <div class="filters">
        <h2>The odd one out in each pool</h2>
        <ParamField name="by" label="Pool label" placeholder="the usual ones" suggestions={known?.labels} />
        <ParamField name="selector" label="Labels" placeholder="such as zone=a" />
      </div>
      <Answered what="the pools" answer={pools}>
        {(nodes) => <Pools nodes={nodes} />}
      </Answered>
    </div>
  );
}
