import { useSyncExternalStore } from "preact/compat";

import { dashboardTime } from "../live/clock";
import { setParams } from "../routing/location";
import { rfc3339 } from "./moments";

// Safari allows 100 changes of the address in 30 s, which a drag would use up at once.
const WRITE_EVERY_MS = 350;

/** Where a drag has got to, until the address says so too. */
let draft: number | null | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
const listeners = new Set<() => void>();

/** Goes to a moment, or back to live with null. */
export function travel(moment: number | null): void {
  clearTimeout(timer);
  timer = undefined;
  setParams({ at: moment === null ? null : rfc3339(moment) });
  setDraft(undefined);
}

/** Like `travel`, for moves that come in quick succession. The present and beyond mean live. */
export function scrub(moment: number): void {
  setDraft(moment < dashboardTime() ? moment : null);
  timer ??= setTimeout(endScrub, WRITE_EVERY_MS);
}

export function endScrub(): void {
  if (draft !== undefined) travel(draft);
}

export function compareWith(moment: number | null): void {
  setParams({ compare: moment === null ? null : rfc3339(moment) });
}

/** The moment to point at, which runs ahead of `at` during a drag. */
export function useCursor(at: number | null): number | null {
  const dragged = useSyncExternalStore(subscribe, () => draft);
  return dragged === undefined ? at : dragged;
}

function setDraft(moment: typeof draft): void {
  draft = moment;
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
