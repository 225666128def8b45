import { memo } from "preact/compat";

import { MarkIcon } from "../../findings/MarkIcon";
import { type CpuFacts, cpuLabel } from "../cpuFacts";
import { ownerLetter } from "../owners";
import { focusHandlers, type Point } from "../useFocus";
import { type Overlay, OVERLAYS, overlayTag } from "./noise";
import { cellTone, type NodeMode } from "./tones";

interface Props {
  facts: CpuFacts;
  mode: NodeMode;
  percent: number | null;
  slot: number | undefined;
  lit: boolean;
  selected: boolean;
  changed: boolean;
  overlay: Overlay | null;
  tabStop: boolean;
  point: Point;
}

export const Cell = memo(function Cell(props: Props) {
  const { facts, mode, percent, slot, lit, selected, changed, overlay, tabStop, point } = props;
  const letter = slot === undefined ? "" : ownerLetter(slot);
  const tag = overlay && overlayTag(facts, overlay);
  const overlaid = overlay && tag ? `, ${OVERLAYS[overlay].toLowerCase()}: ${tag}` : "";
  return (
    <button
      type="button"
      class="cell"
      tabIndex={tabStop ? 0 : -1}
      aria-label={
        cpuLabel(facts, percent, [letter, tag].filter(Boolean).join(" ")) +
        (changed ? ", changed hands" : "") +
        overlaid
      }
      aria-pressed={selected}
      data-cpu={facts.cpu}
      data-tone={cellTone(facts, mode, percent, slot)}
      data-mark={facts.mark}
      data-changed={changed || undefined}
      data-lit={lit || undefined}
      data-stopped={(mode !== "load" && facts.holders[0]?.running === false) || undefined}
      {...focusHandlers({ kind: "cpu", id: String(facts.cpu) }, selected, point)}
      // The map lets go of the pointer, so that crossing the gap between two cells does not flicker.
      onMouseLeave={undefined}
    >
      <span class="cell-row">
        {facts.cpu}
        {letter && <b> {letter}</b>}
      </span>
      {facts.role !== "offline" && (
        <span class="cell-row">
          <span class="bar" data-unknown={percent === null || undefined}>
            {percent !== null && <span style={{ width: `${percent}%` }} />}
          </span>
          {facts.isolated && <i class="isolated" />}
          {facts.tickless && <i class="tickless" />}
        </span>
      )}
      {facts.promisedTo.length > 0 && <i class="baseline" />}
      {changed && <i class="changed" />}
      {tag && <span class="overlay-tag">{tag}</span>}
      {facts.mark && <MarkIcon mark={facts.mark} />}
    </button>
  );
});
