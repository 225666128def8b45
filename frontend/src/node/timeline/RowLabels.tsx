import { memo } from "preact/compat";

import { formatCpus } from "../../cpus/cpuset";
import type { Row, Rows } from "./rows";

const LINE_HEIGHT = 12;

/** Each core's CPUs, or the heatmap's frames where there are several and the cores do not all fit. */
export const RowLabels = memo(function RowLabels({ rows, cpu }: { rows: Rows; cpu: number | null }) {
  const byFrame = rows.height / rows.rows.length < LINE_HEIGHT && rows.rows.filter(({ group }) => group).length > 1;
  const selected = rows.rows.find(({ cpus }) => cpu !== null && cpus.includes(cpu));
  const labels: { top: number; text: string; strong: boolean }[] = [];
  function place(top: number, text: string, strong = false) {
    const isFree = labels.every((label) => Math.abs(label.top - top) >= LINE_HEIGHT - 2);
    if (isFree && top + LINE_HEIGHT <= rows.height + 2) labels.push({ top, text, strong });
  }
  const middle = ({ top, bottom }: Pick<Row, "top" | "bottom">) => (top + bottom - LINE_HEIGHT) / 2;

  for (const thread of selected?.cpus ?? []) {
    const lane = rows.lanes.get(thread);
    if (lane) place(middle(lane), `CPU ${thread}`, thread === cpu);
  }
  for (const row of rows.rows) {
    if (row === selected) continue;
    if (!byFrame) place(middle(row), formatCpus(row.cpus));
    else if (row.group) place(row.top, row.group);
  }

  return (
    <div class="row-labels" aria-hidden="true">
      <span style={{ top: -30 }}>findings</span>
      <span style={{ top: -16 }}>events</span>
      {labels.map(({ top, text, strong }) => (
        <span key={top} style={{ top }} title={text} data-selected={strong || undefined}>
          {text.split(" · ")[0]}
        </span>
      ))}
    </div>
  );
});
