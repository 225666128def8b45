import { memo } from "preact/compat";

import { fractionOf, percentOf, type Period } from "../../time/span";
import { covers, overlaps } from "./periods";
import type { History } from "./useHistory";

/** Events closer together than this share a mark. */
const MARK_WIDTH = 5;

export function stretch(span: Period, { from, to }: Period) {
  return { left: percentOf(span, from), width: `${100 * (fractionOf(span, to) - fractionOf(span, from))}%` };
}

/** The two lanes above the cores: a bar for each finding, and a mark for each event. */
export const Marks = memo(function Marks({ history, span, width }: { history: History; span: Period; width: number }) {
  const times = history.events.map(({ at }) => Date.parse(at)).filter((at) => covers(span, at));
  const places = new Map(times.map((at) => [Math.round((fractionOf(span, at) * width) / MARK_WIDTH), at]));
  return (
    <>
      {history.alarms
        .filter((alarm) => overlaps(alarm, span))
        .map((alarm) => (
          <i
            key={`${alarm.finding.id} ${alarm.from}`}
            class="alarm"
            data-kind={alarm.mark}
            style={stretch(span, alarm)}
          />
        ))}
      {[...places.values()].map((at) => (
        <i key={at} class="event-mark" style={{ left: percentOf(span, at) }} />
      ))}
    </>
  );
});
