import { useState } from "preact/hooks";

import type { Session } from "../api/types";
import type { Connection } from "../live/Feed";
import { Link } from "../routing/Link";
import { fleetUrl } from "../routing/routes";
import { Logo } from "./Logo";
import { SearchBox } from "./SearchBox";

const CONNECTION_LABELS = { connecting: "Connecting", live: "Live", lost: "Reconnecting", past: "Not live" };

interface Props {
  session: Session;
  connection: Connection;
  onFleet: boolean;
  inPast: boolean;
  signOut: () => Promise<void>;
}

export function Header({ session, connection, onFleet, inPast, signOut }: Props) {
  const [signOutFailed, setSignOutFailed] = useState(false);
  const state = inPast ? "past" : connection.state;
  return (
    <header class="header">
      <Link href={fleetUrl()} title={`CoreAtlas ${session.version}`}>
        <Logo />
      </Link>
      <nav>
        <Link href={fleetUrl()} aria-current={onFleet ? "page" : undefined}>
          Fleet
        </Link>
        <a href="api/v1/docs/">API</a>
      </nav>
      <SearchBox onFleet={onFleet} />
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
