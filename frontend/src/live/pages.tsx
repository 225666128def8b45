/** Joins the feed to the pages, which only draw what they are given and do not know where it came from. */
import { useEffect, useState } from "preact/hooks";

import type { Session } from "../api/types";
import { EmptyFleet } from "../fleet/EmptyFleet";
import { FleetPage } from "../fleet/FleetPage";
import { NodePage } from "../node/NodePage";
import { UnknownNode } from "../node/UnknownNode";
import { Loading } from "../ui/Message";
import { useTitle } from "../ui/useTitle";
import type { Feed } from "./Feed";
import { type FleetState, type NodeState, reduceFleet, reduceNode } from "./reducers";

export function LiveFleet({ feed, session }: { feed: Feed; session: Session }) {
  const [state, setState] = useState<FleetState>();
  useEffect(() => feed.follow({ subscribe: "fleet" }, (frame) => setState((old) => reduceFleet(old, frame))), [feed]);
  useTitle("Fleet");
  if (!state) return <Loading what="the fleet" />;
  return state.nodes.size ? <FleetPage {...state} /> : <EmptyFleet session={session} />;
}

/** Give it the name as its key, so that one node's data is never shown under another's address. */
export function LiveNode({ feed, name }: { feed: Feed; name: string }) {
  const [state, setState] = useState<NodeState>();
  useEffect(
    () => feed.follow({ subscribe: "node", name }, (frame) => setState((old) => reduceNode(name, old, frame))),
    [feed, name],
  );
  useTitle(name);
  if (!state) return <Loading what={name} />;
  return state.node ? <NodePage node={state.node} load={state.load} /> : <UnknownNode name={name} />;
}
