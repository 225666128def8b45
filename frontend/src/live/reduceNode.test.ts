import { expect, test } from "vitest";

import type { NodeFrame } from "../api/types";
import { nodeDocument, NOW, sample } from "../testing/builders";
import { reduceNode } from "./reduceNode";

function node(changes: Partial<NodeFrame>): NodeFrame {
  return { type: "node", number: 1, now: NOW, name: "a", usage: {}, ...changes };
}

test("frames left over from an earlier subscription are ignored", () => {
  expect(reduceNode("b", undefined, node({ node: nodeDocument() }))).toBeUndefined();
  expect(reduceNode("a", undefined, node({ usage: { a: sample(1) } }))).toBeUndefined();
});

test("a frame without a document keeps the last one, and null removes it", () => {
  const first = reduceNode("a", undefined, node({ node: nodeDocument() }));
  const loaded = reduceNode("a", first, node({ usage: { a: sample(40) } }));
  expect(loaded?.node).toBe(first?.node);
  expect(loaded?.load?.percent[0]).toBe(40);
  expect(reduceNode("a", loaded, node({ node: null }))?.node).toBeNull();
});

test("a node may be named constructor", () => {
  expect(reduceNode("constructor", undefined, node({ name: "constructor", node: null }))).toEqual({ node: null });
});
