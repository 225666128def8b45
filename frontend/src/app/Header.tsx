import { useState } from "preact/hooks";

import type { Session } from "../api/types";
import type { Connection } from "../live/Feed";
import { Link } from "../routing/Link";
import { fleetUrl } from "../routing/routes";
import { Logo } from "./Logo";
import type { Page } from "./page";
import { PAGES } from "./pages";
import { SearchBox } from "./SearchBox";

const CONNECTION_LABELS = { connecting: "Connecting", live: "Live", lost: "Reconnecting", past: "Not live" };

interface Props {
  session: Session;
  connection: Connection;
  current: Page | undefined;
  inPast: boolean;
  signOut: () => Promise<void>;
}

export function Header({ session, connection, current, inPast, signOut }: Props) {
  const [signOutFailed, setSignOutFailed] = useState(false);
  const state = inPast ? "past" : connection.state;
  return (
    <header class="header">
      <Link href={fleetUrl()} title={`CoreAtlas ${session.version}`}>
        <Logo />
      </Link>
      <nav>
        {PAGES.filter(({ label }) => label).map((page) => (
          <Link key={page.path} href={page.path || "."} aria-current={page === current ? "page" : undefined}>
            {page.label}
          </Link>
        ))}
        <a href="api/v1/docs/">API</a>
      </nav>
      <SearchBox onFleet={current?.path === ""} />
      <span class="connection" role="status" data-state={state}>
        {CONNECTION_LABELS[state]}
      </span>
      <span class="muted" title={session.user?.role}>
        {session.user?.name}
      </span>
      <button type="button" class="text-button" onClick={() => void signOut().catch(() => setSignOutFailed(true))}>
        {signOutFailed ? "Sign out failed: try again" : "Sign out"}
      </button>
    </header>
  );
}
