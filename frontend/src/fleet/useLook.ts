import { useEffect } from "preact/hooks";

import type { Look } from "../api/types";
import { useThrottled } from "../live/useThrottled";

// Within the feed's limits.
const EVERY_MS = 200;
const MOST_NAMES = 200;
const ROOM_FOR_NAMES = 5000;

/** Tells the feed what the page is looking at, whenever that changes. */
export function useLook({ detail, levels, search }: Look, onLook: (look: Look) => void): void {
  let room = ROOM_FOR_NAMES;
  const names = [...new Set(detail)].slice(0, MOST_NAMES).filter((name) => (room -= name.length + 3) >= 0);
  const text = useThrottled(JSON.stringify({ detail: names.sort(), levels, search }), EVERY_MS);
  useEffect(() => onLook(JSON.parse(text) as Look), [text, onLook]);
}
