import "./findings.css";

import type { Mark } from "./findings";
import { MARK_PATHS } from "./markPaths";

/** Each mark has a shape of its own, so that it does not rest on colour. */
export function MarkIcon({ mark, label = mark }: { mark: Mark | "accepted"; label?: string }) {
  const [shape, glyph] = MARK_PATHS[mark];
  return (
    <svg class="mark" data-mark={mark} viewBox="0 0 16 16" role="img" aria-label={label}>
      <path d={shape} />
      <path class="glyph" d={glyph} />
    </svg>
  );
}
