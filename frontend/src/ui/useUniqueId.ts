import { useState } from "preact/hooks";

let last = 0;

/** Preact's own `useId` gave a field that appeared later the id of another, so that a label led to the wrong one. */
export function useUniqueId(): string {
  return useState(() => `id-${++last}`)[0];
}
