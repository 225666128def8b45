import { useEffect } from "preact/hooks";

import type { Session } from "../api/types";
import { useFeed } from "../live/useFeed";
import { EventSteps } from "../node/changes/EventSteps";
import { CompareButton } from "../node/compare/CompareButton";
import { Link } from "../routing/Link";
import { useLocation } from "../routing/location";
import { fleetUrl, parseRoute } from "../routing/routes";
import type { SessionControl } from "../session/useSession";
import { TimeBar } from "../time/TimeBar";
import { useTime } from "../time/useTime";
import { Message } from "../ui/Message";
import { Disconnected } from "./Disconnected";
import { ErrorBoundary } from "./ErrorBoundary";
import { FleetScreen } from "./FleetScreen";
import { Header } from "./Header";
import { NodeScreen } from "./NodeScreen";

type Props = { session: Session } & Pick<SessionControl, "recheck" | "signOut">;

/** Everything that a signed-in user sees. */
export function Dashboard({ session, recheck, signOut }: Props) {
  const url = useLocation();
  const route = parseRoute(url);
  const [feed, connection] = useFeed();
  const time = useTime();

  useEffect(() => {
    // A browser does not tell a refused handshake from a dashboard that is down; the session does.
    if (connection.state === "lost") void recheck();
  }, [connection, recheck]);

  return (
    <>
      <div class="masthead">
        <Header
          session={session}
          connection={connection}
          onFleet={route.page === "fleet"}
          inPast={time.at !== null}
          signOut={signOut}
        />
        {route.page !== "missing" && (
          <TimeBar time={time}>
            {route.page === "node" && (
              <>
                <EventSteps key={route.name} name={route.name} at={time.at} />
                <CompareButton time={time} />
              </>
            )}
          </TimeBar>
        )}
        {connection.state === "lost" && <Disconnected heardAt={connection.heardAt} onRetry={() => feed.connect()} />}
      </div>
      <main class="content" data-connection={connection.state}>
        <ErrorBoundary key={url.pathname}>
          {route.page === "fleet" && <FleetScreen feed={feed} session={session} at={time.at} />}
          {route.page === "node" && (
            <NodeScreen
              key={route.name}
              feed={feed}
              session={session}
              name={route.name}
              time={time}
              connected={connection.state !== "lost"}
            />
          )}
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
