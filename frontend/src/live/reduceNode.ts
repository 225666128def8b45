import type { Frame, TrackedNode } from "../api/types";
import { decodeLoad, type Load } from "../cpus/load";

export interface LiveNode {
  /** Null when the dashboard has no such node. */
  node: TrackedNode | null;
  load: Load | undefined;
}

export function reduceNode(name: string, state: LiveNode | undefined, frame: Frame): LiveNode | undefined {
  if (frame.type !== "node" || frame.name !== name) return state;
  const node = frame.node === undefined ? state?.node : frame.node;
  // A plain lookup would find Object's own members for a node named "constructor".
  const sample = Object.hasOwn(frame.usage, name) ? frame.usage[name] : undefined;
  return node === undefined ? state : { node, load: sample ? decodeLoad(sample) : state?.load };
}
