import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";

import type { TrackedNode } from "../api/types";
import { isNote, isOpen, isSilent, markFor } from "../findings/findings";
import { MarkIcon } from "../findings/MarkIcon";
import { Age } from "../live/Age";
import { DataAge } from "../time/DataAge";
import { ShownMoment } from "../time/shown";
import { formatDuration, plural } from "../ui/format";
import { hasAgent } from "./agent";
import { describeCapacity, describeHardware, describeManager } from "./describe";

const LONG_NAME = 63;

export function NodeHeader({ node, heardAt }: { node: TrackedNode; heardAt: number }) {
  const offset = node.clock_offset_seconds;
  const at = useContext(ShownMoment);
  const notes = node.findings.filter(isOpen).filter(isNote);
  const open = node.findings.filter((finding) => isOpen(finding) && !isNote(finding));
  const silent = isSilent(node) && hasAgent(node) && !node.deleted;
  const mark = markFor(open);
  return (
    <div class="wide stack">
      <div class="page-head">
        <Name node={node}>
          {mark && (
            <span class="badge verdict" data-mark={mark}>
              <MarkIcon mark={mark} /> {plural(open.length, "open finding")}
            </span>
          )}
          {notes.length > 0 && <span class="badge">{plural(notes.length, "note")}</span>}
        </Name>
        <DataAge at={at} verb={hasAgent(node) ? "Seen" : "Seen in the API"} since={heardAt} />
        <p class="muted">{[...describeHardware(node.topology), ...node.managers.map(describeManager)].join(" · ")}</p>
        {node.capacity && <p class="muted">{describeCapacity(node.capacity)}</p>}
      </div>
      {node.deleted && (
        <p class="notice">
          <strong>This node was removed from the cluster.</strong> Its history is kept: go back in time to see it.
        </p>
      )}
      {silent && at !== null && (
        <p class="notice">
          The dashboard was not hearing from this node at that moment. What is shown arrived later, or is the last state
          before the silence.
        </p>
      )}
      {silent && at === null && (
        <p class="notice warning">
          <strong role="alert">This node is silent.</strong> Below is how it was <Age since={heardAt} /> ago. Check that
          the node is up and that its agent runs and can reach the dashboard.
        </p>
      )}
      {offset !== 0 && at === null && (
        <p class="notice">
          <strong>
            This node’s clock is {formatDuration(Math.abs(offset))} {offset > 0 ? "behind" : "ahead of"} the
            dashboard’s.
          </strong>{" "}
          Times here are corrected, but the node’s own logs will not match them. Check its time synchronisation.
        </p>
      )}
    </div>
  );
}

/** The header for a moment of which nothing is known. */
export function NodeTitle({ node }: { node: TrackedNode }) {
  return (
    <div class="wide page-head">
      <Name node={node} />
      <p class="data-age past">No data</p>
      <p class="unknown">State unknown at this moment</p>
    </div>
  );
}

function Name({ node, children }: { node: TrackedNode; children?: ComponentChildren }) {
  return (
    <div class="node-name">
      <h1 data-long={node.name.length > LONG_NAME || undefined}>{node.name}</h1>
      {node.simulated && (
        <span class="badge simulated" title="This is not a real machine.">
          Simulated
        </span>
      )}
      {!hasAgent(node) && <span class="badge">No agent</span>}
      {children}
    </div>
  );
}
