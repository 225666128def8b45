import { useEffect, useState } from "preact/hooks";

import { type Connection, Feed } from "./Feed";

/** Keeps a feed open for as long as the component lives. */
export function useFeed(): [Feed, Connection] {
  const [connection, setConnection] = useState<Connection>({ state: "connecting" });
  const [feed] = useState(() => new Feed(setConnection));
  useEffect(() => {
    feed.connect();
    return () => feed.stop();
  }, [feed]);
  return [feed, connection];
}
