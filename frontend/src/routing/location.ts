import { useSyncExternalStore } from "preact/compat";
import { useMemo } from "preact/hooks";

import { type Params, withParams } from "./routes";

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  addEventListener("popstate", listener);
  // A sign-in link pasted into an open tab changes only the fragment.
  addEventListener("hashchange", listener);
  return () => {
    listeners.delete(listener);
    removeEventListener("popstate", listener);
    removeEventListener("hashchange", listener);
  };
}

export function useLocation(): URL {
  const href = useSyncExternalStore(subscribe, () => location.href);
  return useMemo(() => new URL(href), [href]);
}

/** Reached directly, as through a port-forward, the address lacks the pages' prefix. This gives the one that has it. */
export function addressUnderBase(): string | null {
  const base = new URL(document.baseURI).pathname;
  const { pathname, search, hash } = location;
  if (pathname.startsWith(base)) return null;
  return base + (`${pathname}/` === base ? "" : pathname.slice(1)) + search + hash;
}

export function navigate(url: string): void {
  history.pushState(null, "", url);
  scrollTo(0, 0);
  listeners.forEach((listener) => listener());
}

export function redirect(url: string): void {
  history.replaceState(null, "", url);
  listeners.forEach((listener) => listener());
}

/** Changes the view without a history entry, so that Back leaves the page and does not undo each click. */
export function setParams(params: Params): void {
  redirect(withParams(location.href, params));
}
