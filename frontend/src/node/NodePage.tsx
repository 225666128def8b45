import "./node.css";

import type { ComponentChildren } from "preact";

import type { TrackedNode } from "../api/types";
import { lastHeard, type Load } from "../cpus/load";
import { isSilent } from "../findings/findings";
import { NodeHeader } from "./NodeHeader";
import { NodeState } from "./NodeState";
import type { Owners } from "./owners";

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
  const silent = !instead && isSilent(node);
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
