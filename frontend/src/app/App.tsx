import "./app.css";

import { useMemo } from "preact/hooks";

import { rightsOf, UserRights } from "../session/rights";
import { SignIn } from "../session/SignIn";
import { useSession } from "../session/useSession";
import { useSignInLink } from "../session/useSignInLink";
import { Loading, Message } from "../ui/Message";
import { Dashboard } from "./Dashboard";

export function App() {
  const control = useSession();
  const link = useSignInLink(control);
  const { session } = control;
  const rights = useMemo(() => session && rightsOf(session), [session]);

  if (control.unreachable) {
    return (
      <Message title="The dashboard does not answer">
        <p>
          Check that <code>coreatlas serve</code> is running and that you can reach it. This page keeps trying.
        </p>
      </Message>
    );
  }
  if (!session || !rights || link.busy) return <Loading what="CoreAtlas" />;
  // The address is left alone, so that a pasted link opens its view after signing in.
  if (!session.user) return <SignIn session={session} control={control} linkError={link.error} />;
  return (
    <UserRights.Provider value={rights}>
      {/* The key keeps what was fetched with other rights from staying on the page. */}
      <Dashboard
        key={JSON.stringify(session.user)}
        session={session}
        recheck={control.recheck}
        signOut={control.signOut}
      />
    </UserRights.Provider>
  );
}
