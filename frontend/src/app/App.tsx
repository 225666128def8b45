import "./app.css";

import { SignIn } from "../session/SignIn";
import { useSession } from "../session/useSession";
import { useSignInLink } from "../session/useSignInLink";
import { Loading, Message } from "../ui/Message";
import { Dashboard } from "./Dashboard";

export function App() {
  const control = useSession();
  const link = useSignInLink(control);
  const { session } = control;

  if (control.unreachable) {
    return (
      <Message title="The dashboard does not answer">
        <p>
          Check that <code>coreatlas serve</code> is running and that you can reach it. This page keeps trying.
        </p>
      </Message>
    );
  }
  if (!session || link.busy) return <Loading what="CoreAtlas" />;
  // The address is left alone, so that a pasted link opens its view after signing in.
  if (!session.user) return <SignIn signIn={control.signIn} linkError={link.error} />;
  return <Dashboard session={session} recheck={control.recheck} signOut={control.signOut} />;
}
