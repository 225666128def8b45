import "./changes.css";

import { useMemo } from "preact/hooks";

import { Failure } from "../../api/Failure";
import { listEvents } from "../../api/history";
import type { NodeEvent } from "../../api/types";
import { useAnswer } from "../../api/useAnswer";
import { Prose } from "../../findings/Prose";
import { Age } from "../../live/Age";
import { Moment, MomentLink } from "../../time/Moment";
import { rfc3339, SECOND } from "../../time/moments";
import { ShownMoment } from "../../time/shown";
import { select } from "../useFocus";
import { useNarrowing } from "./narrowing";

const MOST_LISTED = 50;

const SIGNS: Partial<Record<string, string>> = {
  "cpus-granted": "+",
  "container-started": "+",
  "cpus-released": "−",
  "container-stopped": "−",
  resized: "±",
  "pod-rejected": "×",
  "node-deleted": "−",
  "finding-opened": "!",
  "finding-resolved": "✓",
};

/** The events that led up to a moment, newest first. */
export function WhatChanged({ name, at, revision }: { name: string; at: number | null; revision: string }) {
  const { query, label } = useNarrowing(name);
  const ask = useMemo(
    () => async (signal: AbortSignal) => {
      const to = at === null ? undefined : rfc3339(at + 1);
      return { at, ...(await listEvents({ ...query, to, order: "newest", limit: MOST_LISTED }, signal)) };
    },
    [query, at],
  );
  const { value, loading, error, retry } = useAnswer(ask, at === null ? revision : "");
  const oldest = value?.complete === false ? value.items.at(-1) : undefined;

  return (
    <section class="card changes" aria-label="What changed">
      <h2>
        What changed{" "}
        <span class="muted">
          · {label ? `for ${label} ` : at === null ? "newest first" : "up to this moment"}
          {label && (
            <button type="button" class="text-button" onClick={() => select(null)}>
              Show all
            </button>
          )}
        </span>
      </h2>
      {error ? (
        <Failure what="the events" error={error} retry={retry} />
      ) : (
        <ShownMoment.Provider value={value?.at ?? null}>
          <ul key={value?.at} aria-busy={loading}>
            {!value && <li class="muted">Loading…</li>}
            {value?.items.length === 0 && <li class="muted">No change is on record before this moment.</li>}
            {value?.items.map((event, index) => (
              <Change key={event.id} event={event} at={value.at} dated={event.at !== value.items[index - 1]?.at} />
            ))}
            {oldest && <li class="muted">Go to the oldest of these for earlier ones.</li>}
          </ul>
        </ShownMoment.Provider>
      )}
    </section>
  );
}

/** Events of one instant share a date line. */
function Change({ event, at, dated }: { event: NodeEvent; at: number | null; dated: boolean }) {
  const time = Date.parse(event.at);
  return (
    <li data-kind={event.kind} data-dated={dated || undefined}>
      <MomentLink at={time}>
        {dated && (
          <small>
            <Moment at={time} /> ·{" "}
            {at !== null && at - time < SECOND ? (
              <b>at this moment</b>
            ) : (
              <>
                <Age since={time} /> {at === null ? "ago" : "before"}
              </>
            )}
          </small>
        )}
        <i aria-hidden="true">{SIGNS[event.kind] ?? "•"}</i>
        <span>
          {event.kind === "finding-opened" && <b>Opened: </b>}
          <Prose text={event.message} />
        </span>
      </MomentLink>
    </li>
  );
}
