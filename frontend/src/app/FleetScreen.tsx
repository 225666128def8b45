import { useCallback, useEffect, useMemo, useState } from "preact/hooks";

import { Failure } from "../api/Failure";
import type { Look } from "../api/types";
import { useAcceptedFleet } from "../findings/acceptances";
import { EmptyFleet } from "../fleet/EmptyFleet";
import { FleetPage } from "../fleet/FleetPage";
import { useLiveFleet } from "../live/useLiveFleet";
import { useFleetAt } from "../past/fleetAt";
import { NoData } from "../past/NoData";
import { ShownMoment } from "../time/shown";
import { Loading } from "../ui/Message";
import { useTitle } from "../ui/useTitle";
import type { PageProps } from "./page";

/** Gives the fleet page the feed's data, or history's. */
export function FleetScreen({ feed, session, time: { at } }: PageProps) {
  const recorded = useLiveFleet(feed);
  const { value: past, loading, error, retry } = useFleetAt(at);
  const [wasLive, setWasLive] = useState(false);
  useEffect(() => setWasLive((was) => was || at === null), [at]);
  const nodes = useAcceptedFleet(recorded?.nodes, at === null);
  const live = useMemo(() => recorded && nodes && { ...recorded, nodes }, [recorded, nodes]);
  const onLook = useCallback((look: Look) => feed.look(look), [feed]);
  useTitle("Fleet");

  if (error) return <Failure what="the fleet at that moment" error={error} retry={retry} />;
  const fleet = past ? "fleet" in past && past.fleet : (at === null || wasLive) && live;
  if (!past && !fleet) return <Loading what="the fleet" />;
  return (
    <ShownMoment.Provider value={past?.at ?? null}>
      <div aria-busy={loading}>
        {past && "reason" in past && <NoData absence={past} of="any node" />}
        {fleet && (fleet.nodes.size ? <FleetPage fleet={fleet} onLook={onLook} /> : <EmptyFleet session={session} />)}
      </div>
    </ShownMoment.Provider>
  );
}
