import { Axis } from "./Axis";
import { formatMoment } from "./moments";
import { fractionOf, NOTCHES, type Span } from "./span";
import { endScrub, scrub } from "./travel";

const DIRECTIONS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

export function Scrubber({ cursor, span }: { cursor: number | null; span: Span }) {
  const notchMs = (span.to - span.from) / NOTCHES;
  const position = cursor === null ? NOTCHES : Math.round(fractionOf(span, cursor) * NOTCHES);

  // The slider's own arrow keys stop at its ends. These go on, and the span follows.
  function step(event: KeyboardEvent) {
    const direction = DIRECTIONS[event.key];
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    scrub((cursor ?? span.to) + direction * notchMs * (event.shiftKey ? 10 : 1));
  }

  return (
    <div class="scrubber">
      <input
        type="range"
        aria-label="Moment"
        aria-valuetext={cursor === null ? "Live" : formatMoment(cursor)}
        max={NOTCHES}
        value={position}
        onInput={({ currentTarget: { valueAsNumber: notch } }) =>
          scrub(span.follows && notch === NOTCHES ? Infinity : span.from + notch * notchMs)
        }
        onPointerUp={endScrub}
        onKeyDown={step}
      />
      <Axis period={span} />
    </div>
  );
}
