import type { Session } from "../api/types";
import type { Connection } from "../live/Feed";
import { Link } from "../routing/Link";
import { fleetUrl } from "../routing/routes";
import { SearchBox } from "../search/SearchBox";
import { useRights } from "../session/rights";
import { ViewMenu } from "../view/ViewMenu";
import { AccountMenu } from "./AccountMenu";
import { Logo } from "./Logo";
import type { Page } from "./page";
import { PAGES } from "./pages";

const CONNECTION_LABELS = { connecting: "Connecting", live: "Live", lost: "Reconnecting", past: "Not live" };

interface Props {
  session: Session;
  connection: Connection;
  current: Page | undefined;
  inPast: boolean;
  signOut: () => Promise<void>;
}

export function Header({ session, connection, current, inPast, signOut }: Props) {
  const rights = useRights();
  const section = current?.path.split("/")[0];
  const state = inPast ? "past" : connection.state;
  return (
    <header class="header">
      <Link href={fleetUrl()} title={`CoreAtlas ${session.version}`}>
        <Logo />
      </Link>
      <nav>
        {PAGES.filter(({ label, needs }) => label && (!needs || rights[needs])).map((page) => (
          <Link key={page.path} href={page.path || "."} aria-current={page.path === section ? "page" : undefined}>
            {page.label}
            {page.badge && <page.badge />}
          </Link>
        ))}
      </nav>
      <SearchBox onFleet={current?.path === ""} />
      <span class="connection" role="status" data-state={state}>
        {CONNECTION_LABELS[state]}
      </span>
      <ViewMenu hasPast={current !== undefined && !current.liveOnly} />
      {session.user && <AccountMenu user={session.user} signOut={signOut} />}
    </header>
  );
}
