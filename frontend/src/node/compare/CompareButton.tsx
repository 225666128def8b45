import { dashboardTime } from "../../live/clock";
import { SECOND } from "../../time/moments";
import { compareWith } from "../../time/travel";
import type { Time } from "../../time/useTime";

/** A comparison opens with a moment a little earlier, which the timeline most likely shows. */
export function CompareButton({ time: { at, compare, span } }: { time: Time }) {
  const earlier = () => Math.floor(((at ?? dashboardTime()) - (span.to - span.from) / 6) / SECOND) * SECOND;
  return (
    <button
      type="button"
      class="button"
      aria-pressed={compare !== null}
      onClick={() => compareWith(compare === null ? earlier() : null)}
    >
      Compare
    </button>
  );
}
