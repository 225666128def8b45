import { useEffect, useRef } from "preact/hooks";

import { AlertingStatusProvider } from "../alerts/status";
import type { Session } from "../api/types";
import type { Connection } from "../live/Feed";
import { useFeed } from "../live/useFeed";
import { Link } from "../routing/Link";
import { useLocation } from "../routing/location";
import { fleetUrl, matchPath } from "../routing/routes";
import { useRights } from "../session/rights";
import type { SessionControl } from "../session/useSession";
import { TimeBar } from "../time/TimeBar";
import { useTime } from "../time/useTime";
import { Message } from "../ui/Message";
import { usePreference, zone } from "../view/preferences";
import { Disconnected } from "./Disconnected";
import { ErrorBoundary } from "./ErrorBoundary";
import { Header } from "./Header";
import { PAGES } from "./pages";

type Props = { session: Session } & Pick<SessionControl, "recheck" | "signOut">;

/** Everything that a signed-in user sees. */
export function Dashboard({ session, recheck, signOut }: Props) {
  const url = useLocation();
  const rights = useRights();
  const asked = PAGES.find(({ path }) => matchPath(path, url));
  const page = asked?.needs && !rights[asked.needs] ? undefined : asked;
  const [feed, connection] = useFeed();
  const time = useTime();
  const main = useRef<HTMLElement>(null);
  usePreference(zone); // Every page writes times.
  const params = (page && matchPath(page.path, url)) ?? {};
  const props = { feed, session, time, params, reconnections: useReconnections(connection) };

  useEffect(() => {
    // A browser does not tell a refused handshake from a dashboard that is down; the session does.
    if (connection.state === "lost") void recheck();
  }, [connection, recheck]);

  return (
    <AlertingStatusProvider>
      <div class="masthead">
        <button type="button" class="button skip" onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <Header
          session={session}
          connection={connection}
          current={page}
          inPast={time.at !== null && !page?.liveOnly}
          signOut={signOut}
        />
        {page && !page.liveOnly && (
          <TimeBar time={time}>{page.timeControls && <page.timeControls {...props} />}</TimeBar>
        )}
        {connection.state === "lost" && <Disconnected heardAt={connection.heardAt} onRetry={() => feed.connect()} />}
      </div>
      <main ref={main} tabIndex={-1} class="content" data-connection={connection.state}>
        {/* The key also keeps one node or pod from showing another's data. */}
        <ErrorBoundary key={url.pathname}>
          {page ? (
            <page.component {...props} />
          ) : (
            <Message title={asked ? "This page is not open to you" : "There is no such page"}>
              {asked && (
                <p>
                  It is for {asked.needs === "seeAll" ? "users who see every namespace" : "admins"}. An admin can change
                  what you may see.
                </p>
              )}
              <Link href={fleetUrl()}>Go to the fleet</Link>
            </Message>
          )}
        </ErrorBoundary>
      </main>
    </AlertingStatusProvider>
  );
}

function useReconnections({ state }: Connection): number {
  const seen = useRef({ state, count: 0 });
  seen.current = { state, count: seen.current.count + Number(seen.current.state === "lost" && state !== "lost") };
  return seen.current.count;
}
