import "./session.css";

import { useState } from "preact/hooks";

import type { Session } from "../api/types";
import { Logo } from "../app/Logo";
import { useTitle } from "../ui/useTitle";
import type { SessionControl } from "./useSession";
import { destination } from "./useSignInLink";

interface Props {
  session: Session;
  control: SessionControl;
  linkError: string | null;
}

export function SignIn({ session: { oidc, problem }, control: { signIn, wasEnded }, linkError }: Props) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState(linkError ?? problem);
  useTitle("Sign in");

  async function submit(form: HTMLFormElement) {
    const fields = new FormData(form);
    setBusy(true);
    setError(null);
    try {
      await signIn({ username: fields.get("username") as string, password: fields.get("password") as string });
    } catch (refusal) {
      setError((refusal as Error).message);
      setBusy(false);
    }
  }

  return (
    <main class="sign-in">
      <Logo />
      <form
        class="card"
        method="post"
        onSubmit={(event) => {
          event.preventDefault();
          void submit(event.currentTarget);
        }}
      >
        <h1>Sign in</h1>
        {error && (
          <p class="notice warning" role="alert">
            {error}
          </p>
        )}
        {wasEnded && !error && <p class="notice">Your session has ended. Sign in to return to this page.</p>}
        {oidc && (
          <>
            <a class="sign-in-button" href={`oidc/start?next=${encodeURIComponent(destination())}`}>
              Sign in with {oidc.label}
            </a>
            <p class="sign-in-or">or with a password</p>
          </>
        )}
        <label>
          Username
          <input name="username" autocomplete="username" autocapitalize="none" required autofocus={!oidc} />
        </label>
        <label>
          Password
          <input name="password" type="password" autocomplete="current-password" required />
        </label>
        <button type="submit" class={oidc ? "sign-in-button second" : "sign-in-button"} disabled={busy}>
          Sign in
        </button>
      </form>
      <p class="muted">
        No password? Run <code>coreatlas login-link</code> where the dashboard runs. It prints a link that signs you in.
      </p>
    </main>
  );
}
