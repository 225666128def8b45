import { memo } from "preact/compat";

import type { ContainerUsage } from "../../api/types";
import { Swatch } from "../../cpus/Legend";
import { isOpen, type Mark } from "../../findings/findings";
import { MarkIcon } from "../../findings/MarkIcon";
import { Unknown } from "../../ui/Unknown";
import { ownerLetter, ownerTone } from "../owners";
import { focusHandlers, type Point } from "../useFocus";
import { CpuList } from "./CpuList";
import type { Row } from "./rows";

interface Props {
  row: Row;
  slot: number | undefined;
  lit: boolean;
  selected: boolean;
  point: Point;
}

export const ContainerRow = memo(function ContainerRow({ row, slot, lit, selected, point }: Props) {
  const { container, findings, mark } = row;
  const { subject, usage } = container;
  const notes = new Map<string, Mark>(
    mark === "settling"
      ? [["settling", mark]]
      : findings.filter(isOpen).map(({ title, severity }) => [title, severity]),
  );
  return (
    <tr
      data-subject={subject}
      data-mark={mark}
      data-lit={lit || undefined}
      {...focusHandlers({ kind: "container", id: subject }, selected, point)}
    >
      <th scope="row">
        <button type="button" class="subject" aria-pressed={selected} title={container.cgroup ?? undefined}>
          {slot === undefined ? (
            <Swatch tone={container.exclusive === null ? "unknown" : "shared"} />
          ) : (
            <Swatch tone={ownerTone(slot)}>{ownerLetter(slot)}</Swatch>
          )}
          <span>{subject}</span>
        </button>
        {[...notes].map(([text, noteMark]) => (
          <p key={text} class="row-note" data-mark={noteMark}>
            <MarkIcon mark={noteMark} /> {text}
          </p>
        ))}
      </th>
      <td>{container.qos ?? <Unknown />}</td>
      <td>
        <Declared row={row} />
      </td>
      {container.running === false ? (
        <td colSpan={4} class="muted">
          {container.exclusive ? "Not running, but still holds its grant" : "Not running"}
        </td>
      ) : (
        <>
          <Enforced row={row} />
          <td>
            <CpuList cpus={container.affinity} />
          </td>
          <td class="number">{usage?.cpus_used == null ? <Unknown /> : usage.cpus_used.toFixed(2)}</td>
          <Throttling usage={usage} />
        </>
      )}
    </tr>
  );
});

export function Declared({ row }: { row: Row }) {
  return row.unpinned ? <span class="muted">not pinned</span> : <CpuList cpus={row.container.declared} />;
}

function Enforced({ row: { container, agreement, driftMark } }: { row: Row }) {
  const differs = agreement === "differs";
  return (
    <td class="enforced" data-agreement={agreement} data-mark={differs ? driftMark : null}>
      <CpuList cpus={container.enforced} />
      {agreement === "matches" && (
        <span class="tick" role="img" aria-label="as declared" title="As declared, among the online CPUs">
          ✓
        </span>
      )}
      {differs && <small>{driftMark === "settling" ? "settling" : "≠ declared"}</small>}
    </td>
  );
}

function Throttling({ usage }: { usage: ContainerUsage | null }) {
  const percent = usage?.throttled_percent ?? null;
  const total = usage?.throttled_seconds ?? null;
  return (
    <td class="number" title={total === null ? undefined : `${total.toFixed(1)} s in all since it started`}>
      {percent === null ? <Unknown /> : percent > 0 && percent < 1 ? "<1%" : `${Math.round(percent)}%`}
    </td>
  );
}
