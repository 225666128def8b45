import type { Mark } from "./findings";

export const RING = "M8 1a7 7 0 1 0 0 14A7 7 0 0 0 8 1z";

/** A shape of 16 by 16 and the glyph on it. Both are paths, which a canvas can draw too. */
export const MARK_PATHS: Record<Mark | "accepted", [string, string]> = {
  critical: ["M5 .5h6L15.5 5v6L11 15.5H5L.5 11V5z", "M8 4v4.5M8 11.7v.1"],
  warning: ["M8 .3 16 15H0z", "M8 6v3.4M8 12.4v.1"],
  info: [RING, "M8 7.7v4M8 4.5v.1"],
  accepted: [RING, "M5 8.2l2.2 2.2L11 6"],
  settling: [RING, "M8 4.5V8l2.5 1.5"],
};
