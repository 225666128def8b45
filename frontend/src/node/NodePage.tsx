import "./node.css";

import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";

import type { TrackedNode } from "../api/types";
import { lastHeard, type Load } from "../cpus/load";
import { isSilent } from "../findings/findings";
import { dashboardTime } from "../live/clock";
import { ShownMoment } from "../time/shown";
import { hasAgent } from "./agent";
import { NodeHeader } from "./NodeHeader";
import { NodeState } from "./NodeState";
import type { Owners } from "./owners";
import { GAP_MS } from "./timeline/useHistory";

interface Props {
  node: TrackedNode;
  load: Load | undefined;
  owners: Owners;
  /** Whether this is the last moment's picture, kept until the next one arrives. */
  loading?: boolean;
  /** These stand in for the usual header, and for the map and what follows it. */
  header?: ComponentChildren;
  instead?: ComponentChildren;
  /** The node's history. It lies above the rest, where a change of moment does not move it. */
  children?: ComponentChildren;
}

export function NodePage({ node, load, owners, loading, header, instead, children }: Props) {
  const at = useContext(ShownMoment);
  // No finding says that a removed node has gone quiet, but its last load is not current either.
  const gone = node.deleted && at === null && dashboardTime() - lastHeard(node, load) > GAP_MS;
  const silent = !instead && hasAgent(node) && (isSilent(node) || gone);
  return (
    <div class="page node" data-silent={silent || undefined}>
      {header ?? <NodeHeader node={node} heardAt={lastHeard(node, load)} />}
      {children}
      {instead ? (
        <div class="instead" aria-busy={loading}>
          {instead}
        </div>
      ) : (
        <NodeState node={node} load={silent ? undefined : load} owners={owners} loading={loading} />
      )}
    </div>
  );
}
