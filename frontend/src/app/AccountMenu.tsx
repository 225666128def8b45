import { useRef, useState } from "preact/hooks";

import type { User } from "../api/types";
import { Link } from "../routing/Link";
import { useRights } from "../session/rights";

export function AccountMenu({ user, signOut }: { user: User; signOut: () => Promise<void> }) {
  const [signOutFailed, setSignOutFailed] = useState(false);
  const menu = useRef<HTMLDivElement>(null);
  const { administer } = useRights();
  return (
    <>
      <button type="button" class="menu-button" popovertarget="account-menu" aria-label={`Account: ${user.name}`}>
        <span>{user.name}</span>
      </button>
      <div ref={menu} id="account-menu" class="card menu account-menu" popover="auto">
        <p>
          <strong>{user.name}</strong> <span class="badge">{user.role}</span>
          {user.namespaces && <small>Limited to {user.namespaces.join(", ")}</small>}
        </p>
        {administer && (
          <Link href="admin/users" onClickCapture={() => menu.current?.hidePopover()}>
            Users, tokens and audit log
          </Link>
        )}
        <a href="api/v1/docs/">API</a>
        <button type="button" class="text-button" onClick={() => void signOut().catch(() => setSignOutFailed(true))}>
          {signOutFailed ? "Sign out failed: try again" : "Sign out"}
        </button>
      </div>
    </>
  );
}
