import { useEffect, useState } from "preact/hooks";

import type { Fleet } from "../fleet/fleet";
import type { Feed } from "./Feed";
import { type LiveFleet, reduceFleet } from "./reduceFleet";

/** Never a part of the fleet: while a snapshot arrives, this is the fleet from before it, or undefined. */
export function useLiveFleet(feed: Feed): Fleet | undefined {
  const [whole, setWhole] = useState<Fleet>();
  useEffect(() => {
    let state: LiveFleet | undefined;
    return feed.follow({ subscribe: "map" }, (frame) => {
      state = reduceFleet(state, frame);
      if (state?.isWhole) setWhole(state);
    });
  }, [feed]);
  return whole;
}
