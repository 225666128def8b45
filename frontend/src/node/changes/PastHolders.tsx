import "./changes.css";

import { useCallback, useContext } from "preact/hooks";

import { Failure } from "../../api/Failure";
import { listAssignments } from "../../api/history";
import { useAnswer } from "../../api/useAnswer";
import { podOf } from "../../pod/PodLink";
import { Link } from "../../routing/Link";
import { podUrl } from "../../routing/routes";
import { useRights } from "../../session/rights";
import { Moment } from "../../time/Moment";
import { DAY, rfc3339 } from "../../time/moments";
import { ShownMoment } from "../../time/shown";
import { tenuresOf } from "./holders";

interface Props {
  node: string;
  cpu: number;
  /** Changes when the CPU changes hands. */
  revision: string;
}

/** Who owned a CPU in the day before the moment that is shown. */
export function PastHolders({ node, cpu, revision }: Props) {
  const at = useContext(ShownMoment);
  const { seeAll } = useRights();
  const ask = useCallback(
    (signal: AbortSignal) => {
      const period = at === null ? { from: "-1d" } : { from: rfc3339(at - DAY), to: rfc3339(at + 1) };
      return listAssignments({ node, cpu, exclusive: true, ...period }, signal);
    },
    [node, cpu, at],
  );
  const { value, loading, error, retry } = useAnswer(ask, revision);
  const tenures = value && !loading ? tenuresOf(value.items, cpu) : undefined;
  return (
    <section class="past-holders" aria-label="Who had it">
      <h3>
        Who had it <span class="muted">· the {at === null ? "last 24 hours" : "24 hours before"}</span>
      </h3>
      {error ? (
        <Failure what="its holders" error={error} retry={retry} />
      ) : (
        <ul>
          {!tenures && <li class="muted">Loading…</li>}
          {tenures?.length === 0 && <li class="muted">No grant of it {!seeAll && "to your pods "}is on record.</li>}
          {tenures?.map(({ subject, start, end, ended_by_gap }) => {
            const pod = podOf(subject);
            const last = end && rfc3339(Math.min(at ?? Infinity, Date.parse(end) - 1));
            return (
              <li key={`${subject} ${start}`}>
                {pod ? <Link href={podUrl(...pod, { node, at: last })}>{subject}</Link> : subject}
                <small>
                  <Moment at={Date.parse(start)} /> to {end ? <Moment at={Date.parse(end)} /> : "now"}
                  {ended_by_gap && ", when the data stopped"}
                </small>
              </li>
            );
          })}
          {value?.complete === false && <li class="muted">There were earlier ones too.</li>}
        </ul>
      )}
    </section>
  );
}
