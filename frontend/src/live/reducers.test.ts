import { expect, test } from "vitest";

import type { FleetFrame, NodeFrame } from "../api/types";
import { nodeDocument, NOW, sample, summary } from "../testing/builders";
import { reduceFleet, reduceNode } from "./reducers";

function fleet(snapshot: boolean, ...names: string[]): FleetFrame {
  return { type: "fleet", number: 1, now: NOW, snapshot, nodes: names.map((name) => summary(name)), usage: {} };
}

function node(changes: Partial<NodeFrame>): NodeFrame {
  return { type: "node", number: 1, now: NOW, name: "a", usage: {}, ...changes };
}

test("a change replaces its nodes, and a snapshot replaces everything", () => {
  const first = reduceFleet(undefined, fleet(true, "a", "b"));
  const changed = reduceFleet(first, fleet(false, "b", "c"));
  expect([...(changed?.nodes.keys() ?? [])]).toEqual(["a", "b", "c"]);
  expect(changed?.nodes.get("a")).toBe(first?.nodes.get("a"));
  expect(reduceFleet(changed, fleet(true, "c"))?.nodes.size).toBe(1);
});

test("frames left over from an earlier subscription are ignored", () => {
  expect(reduceFleet(undefined, fleet(false, "a"))).toBeUndefined();
  expect(reduceNode("b", undefined, node({ node: nodeDocument() }))).toBeUndefined();
  expect(reduceNode("a", undefined, node({ usage: { a: sample(1) } }))).toBeUndefined();
});

test("a frame without a document keeps the last one, and null removes it", () => {
  const first = reduceNode("a", undefined, node({ node: nodeDocument() }));
  const loaded = reduceNode("a", first, node({ usage: { a: sample(40) } }));
  expect(loaded?.node).toBe(first?.node);
  expect(loaded?.load?.sum).toBe(40);
  expect(reduceNode("a", loaded, node({ node: null }))?.node).toBeNull();
});

test("a node may be named constructor", () => {
  expect(reduceNode("constructor", undefined, node({ name: "constructor", node: null }))).toEqual({ node: null });
});
