import "./findings.css";
import "./manual.css";

import type { Mark } from "./findings";

/** Each mark has a shape of its own, so that it does not rest on colour. */
export function MarkIcon({ mark, label = mark }: { mark: Mark | "accepted"; label?: string }) {
  return (
    <svg class="mark" data-mark={mark} viewBox="0 0 16 16" role="img" aria-label={label}>
      {mark === "critical" && <path d="M5 .5h6L15.5 5v6L11 15.5H5L.5 11V5z" />}
      {mark === "warning" && <path d="M8 .3 16 15H0z" />}
      {mark !== "critical" && mark !== "warning" && <circle cx="8" cy="8" r="7" />}
      <path class="glyph" d={GLYPHS[mark]} />
    </svg>
  );
}

const GLYPHS: Record<Mark | "accepted", string> = {
  critical: "M8 4v4.5M8 11.7v.1",
  warning: "M8 6v3.4M8 12.4v.1",
  info: "M8 7.7v4M8 4.5v.1",
  accepted: "M5 8.2l2.2 2.2L11 6",
  settling: "M8 4.5V8l2.5 1.5",
};
