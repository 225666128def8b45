import { useEffect, useState } from "preact/hooks";

import { redirect, useLocation } from "../routing/location";
import { fleetUrl, matchPath } from "../routing/routes";
import type { SessionControl } from "./useSession";

/** Where signing in leads: the page that was asked for, which on `/signin` is `next`, if it is one of ours. */
export function destination(): string {
  const here = new URL(location.href);
  if (!matchPath("signin", here)) return here.pathname + here.search + here.hash;
  const next = here.searchParams.get("next") ?? "";
  const url = next && URL.canParse(next, here) ? new URL(next, here) : null;
  const isOurs = url?.href.startsWith(new URL(".", document.baseURI).href) && !url.pathname.startsWith("//");
  return url && isOurs && !matchPath("signin", url) ? url.pathname + url.search + url.hash : fleetUrl();
}

/** Redeems the secret of `/signin#SECRET`, and leaves `/signin` once signed in by any means. */
export function useSignInLink({ session, signIn }: SessionControl): { busy: boolean; error: string | null } {
  const url = useLocation();
  const onSignInPage = matchPath("signin", url) !== null;
  const secret = onSignInPage ? url.hash.slice(1) : "";
  const [posting, setPosting] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const busy = posting || secret !== "";
  // The first answer about the session brings the CSRF cookie that the post needs.
  const ready = session !== undefined;
  const signedIn = Boolean(session?.user);

  useEffect(() => {
    if (!secret || !ready) return;
    setPosting(true);
    redirect(location.pathname + location.search);
    signIn({ link: secret })
      .catch((refusal: unknown) => setError((refusal as Error).message))
      .finally(() => setPosting(false));
  }, [secret, ready, signIn]);

  useEffect(() => {
    if (!onSignInPage || !signedIn || busy) return;
    setError(null);
    redirect(destination());
  }, [onSignInPage, signedIn, busy]);

  return { busy, error };
}
