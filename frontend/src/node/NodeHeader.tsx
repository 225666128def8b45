import type { TrackedNode } from "../api/types";
import { isSilent } from "../findings/findings";
import { Age } from "../live/Age";
import { formatDuration } from "../ui/format";
import { describeCapacity, describeHardware, describeManager } from "./describe";

export function NodeHeader({ node, heardAt }: { node: TrackedNode; heardAt: number }) {
  const offset = node.clock_offset_seconds;
  return (
    <div class="wide stack">
      <div class="node-head">
        <div class="node-name">
          <h1>{node.name}</h1>
          {node.simulated && (
            <span class="badge simulated" title="This is not a real machine.">
              Simulated
            </span>
          )}
        </div>
        <p class="node-age">
          Seen <Age since={heardAt} /> ago
        </p>
        <p class="muted">{[...describeHardware(node.topology), ...node.managers.map(describeManager)].join(" · ")}</p>
        {node.capacity && <p class="muted">{describeCapacity(node.capacity)}</p>}
      </div>
      {isSilent(node) && (
        <p class="notice warning">
          <strong role="alert">This node is silent.</strong> Below is how it was <Age since={heardAt} /> ago. Check that
          the node is up and that its agent runs and can reach the dashboard.
        </p>
      )}
      {offset !== 0 && (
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
