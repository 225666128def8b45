import "./timeline.css";

import { useMemo } from "preact/hooks";

import { Failure } from "../../api/Failure";
import type { TrackedNode } from "../../api/types";
import type { Answer } from "../../api/useAnswer";
import { Legend, LoadKey, ToneKey } from "../../cpus/Legend";
import { useRights } from "../../session/rights";
import { Axis } from "../../time/Axis";
import { formatDay, zoneOf } from "../../time/moments";
import { fractionOf } from "../../time/span";
import type { Time } from "../../time/useTime";
import { useWidth } from "../../ui/useWidth";
import { reservedCpus } from "../cpuFacts";
import { useMode } from "../heatmap/useMode";
import type { Owners } from "../owners";
import { useFocus } from "../useFocus";
import { Bands } from "./Bands";
import { HistoryTable } from "./HistoryTable";
import { Marks, stretch } from "./Marks";
import { overlaps } from "./periods";
import { Pointer } from "./Pointer";
import { RowLabels } from "./RowLabels";
import { layOutRows } from "./rows";
import type { History } from "./useHistory";

const GAP_LABEL_WIDTH = 60;

interface Props {
  node: TrackedNode;
  time: Time;
  history: Answer<History>;
  owners: Owners;
}

export function Timeline({ node, time, history: { value: history, loading, error, retry }, owners }: Props) {
  const { seeAll } = useRights();
  const { span } = time;
  const [plot, width] = useWidth<HTMLDivElement>();
  const mode = useMode(node);
  const { selected } = useFocus();
  const cpu = selected?.kind === "cpu" ? Number(selected.id) : null;
  const rows = useMemo(() => layOutRows(node.layout, cpu), [node.layout, cpu]);
  const lane = cpu === null ? undefined : rows.lanes.get(cpu);
  const reserved = reservedCpus(node.pools);
  const days = [...new Set([span.from, span.to].map(formatDay))].join(" to ");
  // While another span loads, the part of it that is not yet known must not look idle.
  const unloaded = history
    ? [
        { from: -Infinity, to: history.period.from },
        { from: history.period.to, to: Infinity },
      ]
    : [];

  return (
    <section class="card timeline" aria-label="Timeline">
      <div class="toolbar">
        <h2>
          Who held each core{" "}
          <span class="muted">
            · {days}, {zoneOf(span.to)} · click or drag to travel
          </span>
        </h2>
        <Legend>
          {mode === "load" ? (
            <LoadKey />
          ) : (
            <>
              {reserved && <ToneKey tone="reserved" label="reserved" />}
              <ToneKey tone="shared" label={seeAll ? "no known grant" : "no grant of yours"} />
              <li>
                <span class="swatch load-key" /> load
              </li>
            </>
          )}
          <li>
            <span class="swatch hatched" /> no data
          </li>
        </Legend>
      </div>
      {error && <Failure what="the timeline" error={error} retry={retry} />}
      <div class="timeline-body" aria-busy={loading}>
        <RowLabels rows={rows} cpu={cpu} />
        <div
          ref={plot}
          class="plot"
          role="img"
          aria-label="The owners and the load of each core over time. A table of its owners follows."
          style={{ height: rows.height }}
        >
          {history && !error && (
            <>
              <Bands
                history={history}
                rows={rows}
                span={span}
                width={width}
                owners={owners}
                mode={mode}
                reserved={reserved}
                selectedSubject={selected?.kind === "container" ? selected.id : null}
              />
              {history.gaps
                .filter((gap) => overlaps(gap, span))
                .map((gap) => (
                  <span key={gap.from} class="gap hatched" style={stretch(span, gap)}>
                    {(fractionOf(span, gap.to) - fractionOf(span, gap.from)) * width > GAP_LABEL_WIDTH && "no data"}
                  </span>
                ))}
              {loading &&
                unloaded.map((period) => <span key={period.from} class="unloaded" style={stretch(span, period)} />)}
              {lane && <span class="selected-lane" style={{ top: lane.top, height: lane.bottom - lane.top }} />}
              <Marks history={history} span={span} width={width} />
              <Pointer history={history} rows={rows} time={time} />
            </>
          )}
        </div>
        <Axis period={span} cursors={[time.at, time.compare]} />
      </div>
      {history && !error && <HistoryTable history={history} span={span} />}
      {history?.complete === false && (
        <p class="notice">
          This range holds too many changes to draw, so the oldest are missing. Choose a shorter one.
        </p>
      )}
    </section>
  );
}
