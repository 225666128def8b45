import "./time.css";

import type { ComponentChildren } from "preact";

import { Age } from "../live/Age";
import { setParams } from "../routing/location";
import { Scrubber } from "./Scrubber";
import { DEFAULT_RANGE, RANGES } from "./span";
import { TimeField } from "./TimeField";
import { travel, useCursor } from "./travel";
import type { Time } from "./useTime";

/** `children` are the page's own controls. Nothing here changes its width, which would move the scrubber in a drag. */
export function TimeBar({ time, children }: { time: Time; children?: ComponentChildren }) {
  const cursor = useCursor(time.at);
  return (
    <section class="time-bar" aria-label="Time" data-past={cursor !== null || undefined}>
      <div class="segmented" role="group" aria-label="Range">
        {Object.keys(RANGES).map((range) => (
          <button
            key={range}
            type="button"
            aria-pressed={range === time.range}
            onClick={() => setParams({ range: range === DEFAULT_RANGE ? null : range })}
          >
            {range.replace(/\d+/, "$& ")}
          </button>
        ))}
      </div>
      <Scrubber cursor={cursor} span={time.span} />
      {children}
      <TimeField label="Go to time" value={cursor} onChange={travel} />
      <div class="time-state">
        {cursor === null ? (
          <span class="muted">Drag to look back</span>
        ) : (
          <>
            <b>
              <Age since={cursor} /> ago
            </b>
            <button type="button" onClick={() => travel(null)}>
              Back to live
            </button>
          </>
        )}
      </div>
      {time.problem && (
        <p class="time-problem" role="alert">
          {time.problem} It is ignored: drag the scrubber, or type a time.
        </p>
      )}
    </section>
  );
}
