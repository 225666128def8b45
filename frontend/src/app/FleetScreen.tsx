import { useEffect, useState } from "preact/hooks";

import { Failure } from "../api/Failure";
import { useAcceptedFleet } from "../findings/acceptances";
import { EmptyFleet } from "../fleet/EmptyFleet";
import { FleetPage } from "../fleet/FleetPage";
import { type FleetState, reduceFleet } from "../live/reducers";
import { useFleetAt } from "../past/fleetAt";
import { NoData } from "../past/NoData";
import { ShownMoment } from "../time/shown";
import { Loading } from "../ui/Message";
import { useTitle } from "../ui/useTitle";
import type { PageProps } from "./page";

const NO_LOADS: FleetState["loads"] = new Map();

/** Gives the fleet page the feed's data, or history's. */
export function FleetScreen({ feed, session, time: { at } }: PageProps) {
  const [live, setLive] = useState<FleetState>();
  useEffect(() => feed.follow({ subscribe: "fleet" }, (frame) => setLive((old) => reduceFleet(old, frame))), [feed]);
  const { value: past, loading, error, retry } = useFleetAt(at);
  const [wasLive, setWasLive] = useState(false);
  useEffect(() => setWasLive((was) => was || at === null), [at]);
  const nodes = useAcceptedFleet(live?.nodes, at === null);
  useTitle("Fleet");

  if (error) return <Failure what="the fleet at that moment" error={error} retry={retry} />;
  const fleet = past
    ? "nodes" in past && { nodes: past.nodes, loads: NO_LOADS }
    : (at === null || wasLive) && live && nodes && { ...live, nodes };
  if (!past && !fleet) return <Loading what="the fleet" />;
  return (
    <ShownMoment.Provider value={past?.at ?? null}>
      <div aria-busy={loading}>
        {past && "reason" in past && <NoData absence={past} of="any node" />}
        {fleet && (fleet.nodes.size ? <FleetPage {...fleet} /> : <EmptyFleet session={session} />)}
      </div>
    </ShownMoment.Provider>
  );
}
