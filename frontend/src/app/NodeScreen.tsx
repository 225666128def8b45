import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import { Failure } from "../api/Failure";
import { useAcceptances, withAcceptances } from "../findings/acceptances";
import { type LiveNode, reduceNode } from "../live/reduceNode";
import { hasAgent } from "../node/agent";
import { EventSteps } from "../node/changes/EventSteps";
import { WhatChanged } from "../node/changes/WhatChanged";
import { Compare } from "../node/compare/Compare";
import { CompareButton } from "../node/compare/CompareButton";
import { NoAgent } from "../node/NoAgent";
import { NodeTitle } from "../node/NodeHeader";
import { NodePage } from "../node/NodePage";
import { holdersOf, useOwners } from "../node/owners";
import { Timeline } from "../node/timeline/Timeline";
import { revisionOf, useHistory } from "../node/timeline/useHistory";
import { UnknownNode } from "../node/UnknownNode";
import { NoData } from "../past/NoData";
import { type Picture, useNodeAt } from "../past/nodeAt";
import { ShownMoment } from "../time/shown";
import { Loading } from "../ui/Message";
import { useTitle } from "../ui/useTitle";
import type { PageProps } from "./page";

export function NodeTimeControls({ params: { name }, time }: PageProps<"name">) {
  return (
    <>
      <EventSteps key={name} name={name} at={time.at} />
      <CompareButton time={time} />
    </>
  );
}

/** Gives the node page the feed's data, or history's. */
export function NodeScreen({ feed, session, params: { name }, time, reconnections }: PageProps<"name">) {
  const [live, setLive] = useState<LiveNode>();
  useEffect(
    () => feed.follow({ subscribe: "node", name }, (frame) => setLive((old) => reduceNode(name, old, frame))),
    [feed, name],
  );
  useTitle(name);
  const past = useNodeAt(name, time.at);
  const other = useNodeAt(name, time.compare);
  const inForce = useAcceptances(time.at === null);
  const recorded = live?.node;
  const current = useMemo(() => recorded && withAcceptances(recorded, inForce), [recorded, inForce]);

  const present: Picture | undefined = current ? { at: null, node: current, load: live?.load } : undefined;
  const last = useRef<typeof past.value>();
  const shown = (last.current = time.at === null ? present : past.error ? undefined : (past.value ?? last.current));
  const picture = shown && "node" in shown ? shown : undefined;
  const [liveNode, shownNode] = [present?.node, picture?.node];
  const otherNode = other.value && "node" in other.value ? other.value.node : undefined;
  // In a gap the timeline still needs the hardware's rows.
  const node = shownNode ?? liveNode;

  const revision = useMemo(() => `${reconnections} ${revisionOf(liveNode)}`, [reconnections, liveNode]);
  const history = useHistory(node, time.span, revision, live, reconnections);
  const grants = history.value?.grants;
  const owners = useOwners(
    useMemo(
      () => [...[shownNode, liveNode, otherNode].map(holdersOf), grants?.map(({ subject }) => subject) ?? []],
      [shownNode, liveNode, otherNode, grants],
    ),
  );

  const failure = past.error && <Failure what="that moment" error={past.error} retry={past.retry} />;
  const absence = shown && "reason" in shown ? shown : undefined;
  if (live?.node === null || absence?.reason === "unknown-node") return <UnknownNode name={name} />;
  const noData = absence && <NoData absence={absence} of="this node" />;
  if (!node || (!shown && !failure)) return failure ?? noData ?? <Loading what={name} />;

  const comparison = time.compare !== null && shown && (
    <Compare name={name} chosen={shown} other={other} otherAt={time.compare} owners={owners} revision={revision} />
  );
  return (
    <ShownMoment.Provider value={shown?.at ?? null}>
      <NodePage
        node={node}
        load={picture?.load}
        owners={owners}
        loading={past.loading}
        header={picture ? undefined : <NodeTitle node={node} />}
        instead={failure ?? (comparison || noData)}
      >
        {hasAgent(liveNode ?? node) ? (
          <Timeline node={node} time={time} history={history} owners={owners} />
        ) : (
          <NoAgent node={node} session={session} />
        )}
        <WhatChanged name={name} at={time.at} revision={revision} />
      </NodePage>
    </ShownMoment.Provider>
  );
}
