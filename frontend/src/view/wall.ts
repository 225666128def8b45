import { useLayoutEffect } from "preact/hooks";

import { setParams, useLocation } from "../routing/location";

export function useWall(): boolean {
  return useLocation().searchParams.get("wall") === "1";
}

export function setWall(isOn: boolean): void {
  setParams({ wall: isOn ? "1" : null });
}

/** While wall mode is on, this marks the page for the style sheets, keeps the screen awake and lets Escape end it. */
export function useWallEffects(isOn: boolean): void {
  useLayoutEffect(() => {
    if (!isOn) return;
    const ended = new AbortController();
    const { signal } = ended;
    // The browser offers no lock over plain HTTP, and takes it back whenever the tab is hidden.
    async function keepAwake() {
      if (document.hidden || !("wakeLock" in navigator)) return;
      const lock = await navigator.wakeLock.request("screen").catch(() => null);
      if (signal.aborted) await lock?.release();
      else signal.addEventListener("abort", () => void lock?.release());
    }
    void keepAwake();
    document.addEventListener("visibilitychange", () => void keepAwake(), { signal });
    addEventListener("keydown", ({ key }) => key === "Escape" && setWall(false), { signal });
    document.documentElement.dataset.wall = "";
    return () => {
      ended.abort();
      delete document.documentElement.dataset.wall;
    };
  }, [isOn]);
}
