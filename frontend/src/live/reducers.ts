import type { Frame, TrackedNode, NodeSummary } from "../api/types";
import { decodeLoad, type Load } from "../cpus/load";

export interface FleetState {
  nodes: ReadonlyMap<string, NodeSummary>;
  loads: ReadonlyMap<string, Load>;
}

export interface NodeState {
  /** Null when the dashboard has no such node. */
  node: TrackedNode | null;
  load: Load | undefined;
}

/** The state is undefined until the first snapshot. What did not change keeps its identity, and is not drawn again. */
export function reduceFleet(state: FleetState | undefined, frame: Frame): FleetState | undefined {
  if (frame.type !== "fleet") return state;
  const before: FleetState | undefined = frame.snapshot ? { nodes: new Map(), loads: new Map() } : state;
  const gone = new Set(frame.gone);
  return (
    before && {
      nodes: without(
        gone,
        replacing(
          before.nodes,
          frame.nodes.map((node) => [node.name, node]),
        ),
      ),
      loads: without(
        gone,
        replacing(
          before.loads,
          Object.entries(frame.usage).map(([name, sample]) => [name, decodeLoad(sample)]),
        ),
      ),
    }
  );
}

export function reduceNode(name: string, state: NodeState | undefined, frame: Frame): NodeState | undefined {
  if (frame.type !== "node" || frame.name !== name) return state;
  const node = frame.node === undefined ? state?.node : frame.node;
  // A plain lookup would find Object's own members for a node named "constructor".
  const sample = Object.hasOwn(frame.usage, name) ? frame.usage[name] : undefined;
  return node === undefined ? state : { node, load: sample ? decodeLoad(sample) : state?.load };
}

function replacing<T>(map: ReadonlyMap<string, T>, changes: [string, T][]): ReadonlyMap<string, T> {
  return changes.length ? new Map([...map, ...changes]) : map;
}

function without<T>(names: ReadonlySet<string>, map: ReadonlyMap<string, T>): ReadonlyMap<string, T> {
  return names.size ? new Map([...map].filter(([name]) => !names.has(name))) : map;
}
