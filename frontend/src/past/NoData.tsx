import "./past.css";

import { Moment, MomentLink } from "../time/Moment";
import type { Absence } from "./absence";

/** Stands where a picture would be. `of` is what history lacks: "this node", or "any node". */
export function NoData({ absence: { at, reason, lastData, nextData }, of }: { absence: Absence; of: string }) {
  return (
    <section class="card hatched no-data" aria-label="No data">
      <div class="card">
        <h2>
          {reason === "gap" ? "No data" : "No history"} at <Moment at={at} />
        </h2>
        <p>
          {lastData === null ? (
            `History holds nothing about ${of} from that early.`
          ) : (
            <>
              This is a gap: nothing had been heard from {of} since <Moment at={lastData} />. Who held the CPUs, and
              whether all was well, is unknown.
            </>
          )}
        </p>
        <p class="ways">
          {lastData !== null && <MomentLink at={lastData}>Go to the last data</MomentLink>}
          {nextData !== null && (
            <MomentLink at={nextData}>
              {lastData === null ? "Go to the first data" : "Go to where it resumes"}
            </MomentLink>
          )}
          <MomentLink at={null}>Go to the present</MomentLink>
        </p>
      </div>
    </section>
  );
}
