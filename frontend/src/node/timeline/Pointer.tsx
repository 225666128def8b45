import type { TargetedPointerEvent } from "preact";
import { useState } from "preact/hooks";

import { dashboardTime } from "../../live/clock";
import { formatClock, SECOND } from "../../time/moments";
import { fractionOf, percentOf } from "../../time/span";
import { compareWith, endScrub, scrub, useCursor } from "../../time/travel";
import type { Time } from "../../time/useTime";
import { covers } from "./periods";
import { Details, eventsNear, type Spot } from "./Details";
import { cpuAt, type Rows } from "./rows";
import type { History } from "./useHistory";

/** This follows timeline.css. */
const MARKS_HEIGHT = 32;
const REACH = 6;

type Pointing = TargetedPointerEvent<HTMLDivElement>;

/** The layer over the plot: the cursors, the details of what is pointed at, and travel by click or drag. */
export function Pointer({ history, rows, time }: { history: History; rows: Rows; time: Time }) {
  const { span, compare } = time;
  const cursor = useCursor(time.at);
  const [spot, setSpot] = useState<(Spot & { y: number }) | null>(null);

  function spotOf(event: Pointing) {
    const { left, top, width } = event.currentTarget.getBoundingClientRect();
    const fraction = Math.min(1, Math.max(0, (event.clientX - left) / width));
    const at = Math.round((span.from + fraction * (span.to - span.from)) / SECOND) * SECOND;
    const y = event.clientY - top;
    return { at, y, cpu: cpuAt(rows, y - MARKS_HEIGHT), reachMs: ((span.to - span.from) * REACH) / width };
  }

  function press(event: Pointing) {
    if (event.button !== 0) return;
    const pressed = spotOf(event);
    const near = pressed.cpu === null ? eventsNear(history, pressed)[0] : undefined;
    const at = near ? Date.parse(near.at) : pressed.at;
    if (event.shiftKey) {
      compareWith(Math.min(at, dashboardTime()));
      return;
    }
    // A click on a mark lands on its event exactly, which the least slip of the hand would undo.
    if (!near) event.currentTarget.setPointerCapture(event.pointerId);
    scrub(at);
  }

  function move(event: Pointing) {
    const moved = spotOf(event);
    setSpot(moved);
    if (event.currentTarget.hasPointerCapture(event.pointerId)) scrub(moved.at);
  }

  const line = (at: number, kind: string) => (
    <i
      class="cursor"
      data-kind={kind}
      data-late={fractionOf(span, at) > 0.9 || undefined}
      style={{ left: percentOf(span, at) }}
    >
      <b>{formatClock(at)}</b>
    </i>
  );
  return (
    <div
      class="pointer"
      onPointerDown={press}
      onPointerMove={move}
      onPointerUp={endScrub}
      onPointerLeave={() => setSpot(null)}
    >
      {compare !== null && covers(span, compare) && line(compare, "compare")}
      {cursor !== null && line(cursor, "at")}
      {spot && (
        <div
          class="popover"
          role="tooltip"
          data-late={fractionOf(span, spot.at) > 0.6 || undefined}
          style={{ left: percentOf(span, spot.at), top: spot.y + 14 }}
        >
          <Details history={history} spot={spot} />
        </div>
      )}
    </div>
  );
}
