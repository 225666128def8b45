import "./session.css";

import { useState } from "preact/hooks";

import { Logo } from "../app/Logo";
import { useTitle } from "../ui/useTitle";
import type { SessionControl } from "./useSession";

export function SignIn({ signIn, linkError }: { signIn: SessionControl["signIn"]; linkError: string | null }) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState(linkError);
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
        <label>
          Username
          <input name="username" autocomplete="username" autocapitalize="none" required autofocus />
        </label>
        <label>
          Password
          <input name="password" type="password" autocomplete="current-password" required />
        </label>
        <button type="submit" disabled={busy}>
          Sign in
        </button>
      </form>
      <p class="muted">
        No password? Run <code>coreatlas login-link</code> where the dashboard runs. It prints a link that signs you in.
      </p>
    </main>
  );
}
