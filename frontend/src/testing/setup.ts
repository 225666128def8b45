import { cleanup, configure } from "@testing-library/preact";
import { afterEach, beforeEach, vi } from "vitest";

// This only ends a test that would hang, so a busy machine must not reach it.
configure({ asyncUtilTimeout: 20_000 });

beforeEach(() => {
  const base = document.createElement("base");
  base.href = `${location.origin}/`;
  document.head.replaceChildren(base);
  history.replaceState(null, "", "/");
});

afterEach(() => {
  cleanup();
  vi.useRealTimers();
});
