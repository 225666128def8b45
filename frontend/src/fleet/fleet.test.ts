import { expect, test } from "vitest";

import { CAPACITY, finding, SILENCE, summary } from "../testing/builders";
import { groupByCode } from "./attention";
import { connectCommands } from "./connectCommands";
import { layOutMap } from "./mapLayout";
import { faultyCpus, mapTones } from "./mapTones";
import { orderNodes, searchNodes } from "./search";
import { sumFleet } from "./totals";

const NODES = [
  summary("ran-10", { pods: ["core5g/upf-0"] }),
  summary("ran-2", { pods: ["core5g/amf-0", "logs/shipper"] }),
  summary("db-1", { findings: [SILENCE] }),
  summary("web-1", { findings: [finding(), finding({ severity: "warning" })] }),
];

test("nodes are ordered worst first, then as a person counts", () => {
  expect(orderNodes(NODES).map(({ name }) => name)).toEqual(["web-1", "db-1", "ran-2", "ran-10"]);
});

test.each([
  ["RAN", ["ran-10", "ran-2"]],
  ["core5g", ["ran-10", "ran-2"]],
  ["core5g/upf", ["ran-10"]],
  [" ran  shipper ", ["ran-2"]],
  ["drift", ["web-1"]],
  [".*", []],
])("searching for %j", (query, names) => {
  expect(searchNodes(NODES, query).map(({ node }) => node.name)).toEqual(names);
});

test.each([
  ["rack=1", ["a"]],
  ["rack=", ["a", "b"]],
  ["topology.kubernetes.io/zone=East", ["a"]],
  ["zone=east", ["a"]],
  ["one=east", []],
  ["cmk", ["b"]],
  ["cmk rack=1", []],
])("searching labels and managers for %j", (query, names) => {
  const managers = [{ name: "cmk", policy: null, options: {}, topology_policy: null }];
  const nodes = [
    summary("a", { labels: { rack: "1", "topology.kubernetes.io/zone": "East" } }),
    summary("b", { labels: { rack: "12" }, managers }),
    summary("c"),
  ];
  expect(searchNodes(nodes, query).map(({ node }) => node.name)).toEqual(names);
});

test("findings are grouped by code, and a node counts once", () => {
  expect(groupByCode(NODES).map(({ code, severity, nodes }) => [code, severity, nodes.length])).toEqual([
    ["cpuset-drift", "critical", 1],
    ["node-silent", "warning", 1],
  ]);
});

test("silent and unreadable nodes are counted as unknown, not as zero", () => {
  const totals = sumFleet([
    ...NODES,
    summary("x", { capacity: { ...CAPACITY, held: null } }),
    summary("y", { capacity: null }),
  ]);
  expect(totals.reporting).toHaveLength(5);
  expect(totals.exclusive).toEqual({ held: 6, total: 18, known: 3, unknown: 2 });
});

test("unknown grants are not drawn as shared", () => {
  const toneOf = mapTones({ groups: [], frames: [], reserved: "0", mixed: "", exclusive: null, offline: "2" }, "role", undefined);
  expect([0, 1, 2].map(toneOf)).toEqual(["reserved-solid", "unknown", "offline"]);
});

test("mixed CPUs have their own colour", () => {
  const toneOf = mapTones({ groups: [], frames: [], reserved: "0", mixed: "1", exclusive: "2", offline: "" }, "role", undefined);
  expect([0, 1, 2, 3].map(toneOf)).toEqual(["reserved-solid", "mixed", "exclusive", "shared"]);
});

test("a CPU shows its worst finding, and a full pool marks none", () => {
  const findings = [
    finding({ cpus: "1" }),
    finding({ cpus: "1-2", severity: "warning" }),
    finding({ cpus: "0-7", severity: "warning", code: "pool-exhausted" }),
  ];
  expect(Object.fromEntries(faultyCpus(findings))).toEqual({ 1: "critical", 2: "warning" });
});

test.each([
  [1, 1, 1],
  [1, 4, 2],
  [2, 96, 2],
  [8, 8, 4],
  [64, 2, 2],
  [2048, 1, 1],
])("%i groups of %i cores of %i threads fit a tile without overlapping", (groups, cores, threads) => {
  const core = (index: number) => `${index * threads}-${(index + 1) * threads - 1}`;
  const map = Array.from({ length: groups }, (_, group) =>
    Array.from({ length: cores }, (_, index) => core(group * cores + index)),
  );
  const { size, cells } = layOutMap(map, 120, 56, 1);
  expect(new Set(cells.map(({ x, y }) => `${x},${y}`)).size).toBe(groups * cores * threads);
  expect(cells.every(({ x, y }) => x + size <= 120 && y + size <= 56)).toBe(true);
});

test("the commands that connect an agent are safe to paste", () => {
  const session = { user: null, version: "1", public_url: null, data_dir: null, oidc: null, problem: null };
  expect(connectCommands(session)).toEqual({
    token: "coreatlas token create agents --role agent > agent.token",
    agent: `coreatlas agent --server ${location.origin} --token-file agent.token`,
  });
  const commands = connectCommands({ ...session, public_url: "https://atlas.example", data_dir: "/srv/Jo's data" });
  expect(commands.token).toContain(`--data-dir '/srv/Jo'\\''s data' >`);
  expect(commands.agent).toContain("--server https://atlas.example --token-file");
});
