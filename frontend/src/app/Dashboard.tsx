import { useEffect } from "preact/hooks";

import type { Session } from "../api/types";
import { LiveFleet, LiveNode } from "../live/pages";
import { useFeed } from "../live/useFeed";
import { Link } from "../routing/Link";
import { useLocation } from "../routing/location";
import { fleetUrl, parseRoute } from "../routing/routes";
import type { SessionControl } from "../session/useSession";
import { Message } from "../ui/Message";
import { Disconnected } from "./Disconnected";
import { ErrorBoundary } from "./ErrorBoundary";
import { Header } from "./Header";

type Props = { session: Session } & Pick<SessionControl, "recheck" | "signOut">;

/** Everything that a signed-in user sees. */
export function Dashboard({ session, recheck, signOut }: Props) {
  const url = useLocation();
  const route = parseRoute(url);
  const [feed, connection] = useFeed();

  useEffect(() => {
    // A browser does not tell a refused handshake from a dashboard that is down; the session does.
    if (connection.state === "lost") void recheck();
  }, [connection, recheck]);

  return (
    <>
      <div class="masthead">
        <Header session={session} connection={connection} onFleet={route.page === "fleet"} signOut={signOut} />
        {connection.state === "lost" && <Disconnected heardAt={connection.heardAt} onRetry={() => feed.connect()} />}
      </div>
      <main class="content" data-connection={connection.state}>
        <ErrorBoundary key={url.pathname}>
          {route.page === "fleet" && <LiveFleet feed={feed} session={session} />}
          {route.page === "node" && <LiveNode key={route.name} feed={feed} name={route.name} />}
          {route.page === "missing" && (
            <Message title="There is no such page">
              <Link href={fleetUrl()}>Go to the fleet</Link>
            </Message>
          )}
        </ErrorBoundary>
      </main>
    </>
  );
}
