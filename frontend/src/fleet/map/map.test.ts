import { assert, expect, test } from "vitest";

import type { NodeSummary, Shape } from "../../api/types";
import { CAPACITY, finding, fleetNodes, summary } from "../../testing/builders";
import { fleetOf } from "../fleet";
import { BY_NOTHING } from "../grouping";
import { confined, formatView, onScreen, overview, parseView, tilesInView, within, zoomed } from "./camera";
import { contains, geometryOf } from "./geometry";
import { pack } from "./packing";
import { type Placement, placeNodes, slotOf } from "./placement";
import { planOf } from "./plan";
import { stampOf } from "./Raster";
import { tileParts } from "./tile";
import { type Colouring, DIMMED, FADED, GREYED, TONES, tonesOf } from "./tones";

const SCREEN = { width: 1030, height: 580, ratio: 1 };
const PHONE = { width: 1110, height: 1600, ratio: 3 };

function given<T>(value: T | null | undefined): T {
  assert(value != null);
  return value;
}

function range(count: number): number[] {
  return [...Array(count).keys()];
}

function machine(sockets: number, caches: number, cores: number, threads: number): Shape {
  const core = (index: number) => `${index * threads}-${(index + 1) * threads - 1}`;
  const inner = range(caches).map((cache) => ({ label: `L3 ${cache}`, cores, frames: [] }));
  return {
    groups: range(sockets).map((socket) => range(caches * cores).map((index) => core(socket * caches * cores + index))),
    frames: range(sockets).map((socket) => ({ label: `Socket ${socket}`, cores: caches * cores, frames: inner })),
  };
}

function racked(numbers: number[], racks: number, changes: Partial<NodeSummary> = {}) {
  return fleetOf(numbers.map((n) => summary(`n-${n}`, { labels: { rack: `r${n % racks}` }, ...changes }))).nodes;
}

function slots(placement: Placement, numbers: number[]) {
  return numbers.map((number) => slotOf(placement, `n-${number}`));
}

test.each([
  [1, 1, 1, 1],
  [1, 1, 4, 2],
  [2, 1, 32, 2],
  [2, 12, 8, 2],
  [8, 1, 8, 4],
  [16, 2, 16, 2],
  [2048, 1, 1, 1],
])("%i sockets of %i caches of %i cores of %i threads stay in their tile at every zoom", (...counts) => {
  const plan = planOf(machine(...counts));
  const cpus = counts.reduce((product, count) => product * count);
  for (const pitch of [6, 11, 38, 52, 105.5, 200, 390, 430, 900, 3600]) {
    const { body } = tileParts(pitch, 1);
    const { cells } = geometryOf(plan, body);
    const { dots, specks, boxes } = stampOf(cells, 10_000);
    expect(new Set([...[...dots, ...specks].filter((_, at) => at % 2), ...boxes.map(({ cpu }) => cpu)]).size).toBe(
      cpus,
    );
    expect(cells.filter(({ x, y, width, height }) => x + width > body.width || y + height > body.height)).toEqual([]);
    if (pitch >= 200) expect(new Set(cells.map(({ x, y }) => `${x},${y}`)).size).toBe(cpus);
  }
});

test("from near, a CPU lies in its cache and its socket, under its sibling", () => {
  const { cells, frames } = geometryOf(planOf(machine(2, 2, 4, 2)), tileParts(900, 1).body);
  expect(frames.filter((frame) => contains(frame, given(cells[17]))).map(({ label }) => label)).toEqual([
    "Socket 1",
    "L3 0",
  ]);
  expect([given(cells[17]).x - given(cells[16]).x, given(cells[17]).y > given(cells[16]).y]).toEqual([0, true]);
});

test.each([
  [1, 1, SCREEN],
  [12, 10, SCREEN],
  [200, 10, PHONE],
  [5000, 10, SCREEN],
  [5000, 125, SCREEN],
  [5000, 125, PHONE],
  [1000, 1000, SCREEN],
])("%i nodes in %i groups are all on one screen, each in a place of its own", (count, racks, screen) => {
  const placement = placeNodes(racked(range(count), racks), "rack", within(screen));
  const camera = overview(placement, screen);
  const { width, height } = tileParts(camera.pitch, screen.ratio);
  const tiles = tilesInView(placement.blocks, camera, screen);
  expect(new Set(tiles.map(({ x, y }) => `${x},${y}`)).size).toBe(count);
  expect(tiles.filter(({ x, y }) => x < 0 || y < 0 || x + width > screen.width || y + height > screen.height)).toEqual(
    [],
  );
  expect(width).toBeGreaterThan(3);
});

test.each([
  [10, [3, 1]],
  [4, [2, 1]],
  [2.5, [1, 1]],
])("on a shelf %d wide, a long heading gets the room that is left", (room, spans) => {
  const groups = [12, 2].map((characters) => ({ count: 1, characters }));
  const { places, height } = pack(groups, room, { heading: 0, gap: 0.5, narrowest: 1, character: 0.25 });
  expect([places.map(({ span }) => span), height]).toEqual([spans, 1]);
});

test("findings move no node, and one that joins takes the place of one that left", () => {
  const first = placeNodes(racked(range(30), 3), "rack", SCREEN);
  expect(placeNodes(racked(range(30), 3, { findings: [finding()] }), "rack", SCREEN, first)).toBe(first);

  const others = range(30).slice(1);
  const second = placeNodes(racked([...others, 300], 3), "rack", { ...SCREEN, height: 540 }, first);
  expect(slots(second, [300, ...others])).toEqual(slots(first, range(30)));
  expect(placeNodes(racked(range(300), 3), "rack", SCREEN, second).slots.size).toBe(300);
});

test("zooming keeps what is under the pointer there, and the map cannot be lost", () => {
  const placement = placeNodes(racked(range(200), 1), BY_NOTHING, SCREEN);
  const [far, spot] = [overview(placement, SCREEN), { x: 7, y: 4 }];
  const near = zoomed(far, 400, onScreen(spot, far, SCREEN), SCREEN);
  expect(Math.abs(onScreen(spot, near, SCREEN).x - onScreen(spot, far, SCREEN).x)).toBeLessThan(5);
  expect(
    tilesInView(placement.blocks, confined({ x: -99, y: -99, pitch: 400 }, placement, SCREEN), SCREEN)[0]?.name,
  ).toBe("n-0");
});

test("a view in the address shows the same node on another screen, and a bad one shows all", () => {
  const nodes = racked(range(200), 4);
  const [here, there] = [placeNodes(nodes, "rack", SCREEN), placeNodes(nodes, "rack", PHONE)];
  const view = "n-101:0.5:0.1:-0.05";
  expect(formatView(given(parseView(view, here, SCREEN)), here, SCREEN)).toBe(view);
  expect(tilesInView(there.blocks, given(parseView(view, there, PHONE)), PHONE).map(({ name }) => name)).toContain(
    "n-101",
  );
  expect(formatView(overview(here, SCREEN), here, SCREEN)).toBeNull();
  for (const bad of ["gone:2", "n-1:0", "n-1:x", "n-1:2:Infinity", ""]) expect(parseView(bad, here, SCREEN)).toBeNull();
});

function colours(changes: Partial<NodeSummary>, colouring: Partial<Colouring>): number[] {
  const node = given(fleetNodes([summary("a", changes)])[0]);
  return [...tonesOf(node, given(node.map), { mode: "role", owners: null, load: null, lit: "", ...colouring })];
}

const MAP = given(summary("a").map);
const FINDINGS = [
  finding({ cpus: "1" }),
  finding({ cpus: "1-2", severity: "warning" }),
  finding({ cpus: "0-7", severity: "warning", code: "pool-exhausted" }),
  finding({ cpus: "3", severity: "info" }),
];

test.each<[string, Partial<NodeSummary>, Partial<Colouring>, string]>([
  ["roles", { map: { ...MAP, mixed: "2", offline: "3" } }, {}, "reserved-solid exclusive mixed offline"],
  ["unknown grants", { map: { ...MAP, exclusive: null } }, {}, "reserved-solid unknown unknown unknown"],
  ["the worst alarm", { findings: FINDINGS }, {}, "reserved-solid critical warning-fill shared"],
  ["findings", { findings: FINDINGS }, { mode: "findings" }, "critical-soft critical warning-fill info"],
  [
    "owners",
    { holders: { "db/pg": "2" } },
    { mode: "owner", owners: new Map([["db", 5]]) },
    "reserved taken owner-5 shared",
  ],
  ["load", {}, { mode: "load", load: "09-" }, "load-0 load-9 unknown unknown"],
  ["a silent node's load", { in_gap: true }, { mode: "load", load: "0999" }, "unknown unknown unknown unknown"],
  [
    "free cores",
    { capacity: { ...CAPACITY, free_cpus: "2-3,6" } },
    { mode: "free" },
    "shared shared free-core free-thread",
  ],
  ["unknown room", { capacity: { ...CAPACITY, free_cpus: null } }, { mode: "free" }, "unknown unknown unknown unknown"],
])("the colours for %s", (_, changes, colouring, expected) => {
  expect(
    colours(changes, colouring)
      .slice(0, 4)
      .map((tone) => TONES[tone % GREYED])
      .join(" "),
  ).toBe(expected);
});

test("a search dims other nodes, and fades the other CPUs of a match", () => {
  const shades = (lit: string | null, in_gap = false) =>
    colours({ in_gap }, { lit })
      .slice(0, 2)
      .map((tone) => tone - (tone % GREYED));
  expect([shades(null), shades("1"), shades(""), shades("", true)]).toEqual([
    [DIMMED, DIMMED],
    [FADED, 0],
    [0, 0],
    [GREYED, GREYED],
  ]);
});
