import { useCallback, useEffect, useRef, useState } from "preact/hooks";

import { createSession, deleteSession, getSession } from "../api/session";
import type { Credentials, Session } from "../api/types";
import { backoffMs } from "../live/backoff";

export interface SessionControl {
  /** Undefined until the dashboard has answered once. */
  session: Session | undefined;
  unreachable: boolean;
  /** The user was signed in, and did not sign out here. */
  wasEnded: boolean;
  recheck: () => Promise<void>;
  /** These two reject with an error whose message is fit to show. */
  signIn: (credentials: Credentials) => Promise<void>;
  signOut: () => Promise<void>;
}

export function useSession(): SessionControl {
  const [session, setSession] = useState<Session>();
  const [failures, setFailures] = useState(0);
  const wasSignedIn = useRef(false);
  if (session?.user) wasSignedIn.current = true;
  // Counts sign-ins and sign-outs, so that a slow check from before one cannot undo it.
  const changes = useRef(0);

  const recheck = useCallback(async () => {
    const seen = changes.current;
    try {
      const answer = await getSession();
      if (seen === changes.current) setSession(answer);
    } catch {
      // No answer is not a sign-out: keep showing what is known.
      setFailures((count) => count + 1);
    }
  }, []);

  useEffect(() => {
    if (session) return;
    const timer = setTimeout(() => void recheck(), failures && backoffMs(failures));
    return () => clearTimeout(timer);
  }, [session, failures, recheck]);

  const signIn = useCallback(async (credentials: Credentials) => {
    setSession(await createSession(credentials));
    changes.current++;
  }, []);

  const signOut = useCallback(async () => {
    await deleteSession();
    changes.current++;
    wasSignedIn.current = false;
    setSession((old) => old && { ...old, user: null });
  }, []);

  const wasEnded = wasSignedIn.current && !session?.user;
  return { session, unreachable: !session && failures > 0, wasEnded, recheck, signIn, signOut };
}
