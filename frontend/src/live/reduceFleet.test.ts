import { expect, test } from "vitest";

import type { MapFrame, Outline } from "../api/types";
import { mapFrame, NOW, sample, summary } from "../testing/builders";
import { type LiveFleet, reduceFleet } from "./reduceFleet";

function outlines(...names: string[]): Outline[] {
  const map = { shape: "s", reserved: "0", exclusive: null, offline: "3" };
  return names.map((name) => ({
    name,
    observed_at: NOW,
    managers: [],
    capacity: null,
    map,
    labels: "l",
    hostname: name,
  }));
}

function after(state: LiveFleet | undefined, ...frames: Partial<MapFrame>[]) {
  return frames.map(mapFrame).reduce(reduceFleet, state);
}

const SHARED = { shapes: { s: { groups: [["0,2", "1"], ["3"]], frames: [] } }, label_sets: { l: { zone: "a" } } };
const FIRST = after(undefined, { snapshot: true, ...SHARED, outlines: outlines("a", "b") });

test("an outline is filled in from what nodes share, also in a later frame", () => {
  const nodes = after(FIRST, { outlines: outlines("c") })?.nodes;
  expect(nodes?.get("c")).toMatchObject({
    cpus: 3,
    has_agent: true,
    labels: { zone: "a", "kubernetes.io/hostname": "c" },
  });
  expect(nodes?.get("c")?.map?.groups).toBe(nodes?.get("a")?.map?.groups);
});

test("a change replaces its nodes, and a snapshot replaces everything", () => {
  const changed = after(FIRST, { outlines: outlines("c"), gone: ["b"] });
  expect([...(changed?.nodes.keys() ?? [])]).toEqual(["a", "c"]);
  expect(changed?.nodes.get("a")).toBe(FIRST?.nodes.get("a"));
  expect(after(changed, { snapshot: true, ...SHARED, outlines: outlines("c") })?.nodes.size).toBe(1);
});

test("the fleet is whole once a snapshot has ended, and frames before one are ignored", () => {
  expect(after(undefined, { outlines: outlines("a") })).toBeUndefined();
  const begun = after(undefined, { snapshot: true, more: true });
  expect([begun?.isWhole, after(begun, {}, { more: true })?.isWhole]).toEqual([false, true]);
});

test("detail is dropped once it is outdated, not shown as current", () => {
  const looked = after(FIRST, { nodes: [summary("a")], load: { a: 5 }, levels: { a: "0" }, usage: { a: sample(5) } });
  const sizes = (state?: LiveFleet) => [state?.details.size, state?.levels.size, state?.loads.size];
  expect(sizes(after(looked, { outlines: outlines("b"), load: { b: 1 } }))).toEqual([1, 1, 1]);
  expect(sizes(after(looked, { outlines: outlines("a"), load: { a: 9 } }))).toEqual([0, 0, 0]);
});

test("a new search forgets the last one's matches", () => {
  const first = after(FIRST, { search: ["upf"], matches: { a: { upf: { pod: "t/upf", cpus: "" } } } });
  expect(after(first, { search: ["upf"], more: true })?.found).toBe(first?.found);
  expect(after(first, { search: ["amf"], more: true })?.found).toEqual({
    words: ["amf"],
    pods: new Map(),
    isComplete: false,
  });
});
