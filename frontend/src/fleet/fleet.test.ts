import { expect, test } from "vitest";

import type { NodeSummary } from "../api/types";
import { CAPACITY, finding, fleetNodes, SILENCE, summary } from "../testing/builders";
import { groupByCode, orderNodes } from "./attention";
import { connectCommands } from "./connectCommands";
import { fleetOf } from "./fleet";
import { BY_MANAGER, groupOf } from "./grouping";
import { colourOwners } from "./owners";
import { searchFleet } from "./search";
import { wordsOf } from "./selector";
import { meanLoad, sumFleet } from "./totals";

const NODES = [
  summary("ran-10", { pods: ["core5g/upf-0"] }),
  summary("ran-2", { pods: ["core5g/amf-0", "logs/shipper"] }),
  summary("db-1", { findings: [SILENCE] }),
  summary("web-1", { findings: [finding(), finding({ severity: "warning" })] }),
];

function search(nodes: NodeSummary[], query: string) {
  return Object.fromEntries(searchFleet(fleetOf(nodes), wordsOf(query)) ?? []);
}

test("nodes are ordered worst first, then as a person counts", () => {
  expect(orderNodes(fleetNodes(NODES)).map(({ name }) => name)).toEqual(["web-1", "db-1", "ran-2", "ran-10"]);
});

test.each([
  ["RAN", ["ran-10", "ran-2"]],
  ["core5g", ["ran-10", "ran-2"]],
  ["core5g/upf", ["ran-10"]],
  [" ran  shipper ", ["ran-2"]],
  ["drift", ["web-1"]],
  [".*", []],
])("searching for %j", (query, names) => {
  expect(Object.keys(search(NODES, query))).toEqual(names);
});

test.each([
  ["rack=1", ["a"]],
  ["rack=", ["a", "b"]],
  ["topology.kubernetes.io/zone=East", ["a"]],
  ["zone=east", ["a"]],
  ["one=east", []],
  ["rack!=1", ["b"]],
  ["rack==1,zone=east", ["a"]],
  ["rack in (1, 12)", ["a", "b"]],
  ["rack in(12),rack!=1", ["b"]],
  ["Zone in (West,East) rack=1", ["a"]],
  ["cmk rack in (1,12)", ["b"]],
  ["rack in (12,", ["b"]],
  ["rack notin (1,2)", ["b"]],
  ["zone notin (east)", ["b"]],
  ["!zone", ["b"]],
  ["cmk", ["b"]],
  ["cmk rack=1", []],
])("searching labels and managers for %j", (query, names) => {
  const managers = [{ name: "cmk", policy: null, options: {}, topology_policy: null }];
  const nodes = [
    summary("a", { labels: { rack: "1", "topology.kubernetes.io/zone": "East" } }),
    summary("b", { labels: { rack: "12" }, managers }),
    summary("c"),
  ];
  expect(Object.keys(search(nodes, query))).toEqual(names);
});

test.each([
  ["telco/", { pod: "telco/amf", cpus: "1-2,5" }],
  ["telco upf", { pod: "telco/upf", cpus: "1,5" }],
  ["web", { pod: "shop/web", cpus: "" }],
  ["upf web", { pod: null, cpus: "" }],
  ["cpuset-drift", { pod: null, cpus: "3" }],
  ["constructor", undefined],
])("searching for %j lights its CPUs", (query, match) => {
  const holders = { "telco/amf": "2", "telco/upf": "1,5" };
  const node = summary("n", {
    pods: ["shop/web", ...Object.keys(holders)],
    holders,
    findings: [finding({ cpus: "3" })],
  });
  expect(search([node], query).n).toEqual(match);
});

test("live, pods are not called missing before the dashboard has looked at every node", () => {
  const pods = new Map([["db-1", { upf: { pod: "core5g/upf-1", cpus: "1" } }]]);
  const answer = (words: string[], isComplete: boolean) =>
    searchFleet({ ...fleetOf(NODES), found: { words, pods, isComplete } }, ["upf"]);
  expect([answer(["up"], true), answer(["upf"], false)]).toEqual([null, null]);
  expect([...(answer(["upf"], true)?.keys() ?? [])]).toEqual(["db-1"]);
});

test("a missing label is not an unknown one", () => {
  const labels: NodeSummary["labels"][] = [{ "x.io/zone": "a" }, { "x.io/zone": "" }, {}, null];
  const nodes = fleetNodes(labels.map((its, index) => summary(`n${index}`, { labels: its })));
  expect(nodes.map((node) => groupOf(node, "x.io/zone"))).toEqual(["a", "zone", "no zone", "labels unknown"]);
  expect(nodes.map((node) => groupOf(node, BY_MANAGER))).toContain("kubelet");
});

test("the largest owners get the colours, and keep them", () => {
  const holding = (...sizes: number[]) =>
    fleetNodes(
      sizes.map((size, index) => summary(`n${index}`, { holders: size ? { [`ns${index}/pod`]: `1-${size}` } : {} })),
    );
  const first = colourOwners(holding(1, 2, 3, 4, 5, 6, 7, 8, 9), new Map());
  expect([first.get("ns8"), first.get("ns1"), first.get("ns0")]).toEqual([0, 7, undefined]);
  expect(colourOwners(holding(99, 2, 3, 4, 5, 6, 7, 8, 1), first)).toBe(first);
  expect(colourOwners(holding(1, 2, 3, 4, 5, 6, 7, 8, 0), first).get("ns0")).toBe(0);
});

test("the mean load is of the CPUs whose load is known", () => {
  const nodes = fleetNodes([summary("a"), summary("b", { online: "0-23" }), summary("c"), summary("d")]);
  expect(meanLoad(nodes, new Map(Object.entries({ a: 100, b: 0, c: null })))).toBe(25);
  expect(meanLoad(nodes, new Map())).toBeNull();
});

test("findings are grouped by code, and a node counts once", () => {
  expect(groupByCode(fleetNodes(NODES)).map(({ code, severity, count }) => [code, severity, count])).toEqual([
    ["cpuset-drift", "critical", 1],
    ["node-silent", "warning", 1],
  ]);
});

test("of a concern's nodes the worst few are listed, and all are counted", () => {
  const nodes = ["f", "e", "d", "c", "b", "a"].map((name) =>
    summary(name, { findings: [finding({ severity: name === "e" ? "critical" : "warning" })] }),
  );
  const [concern] = groupByCode(fleetNodes(nodes));
  expect(concern).toMatchObject({ severity: "critical", count: 6, milder: 5 });
  expect(concern?.nodes.map(({ name }) => name)).toEqual(["e", "a", "b", "c"]);
});

test("silent and unreadable nodes are counted as unknown, not as zero", () => {
  const totals = sumFleet(
    fleetNodes([...NODES, summary("x", { capacity: { ...CAPACITY, held: null } }), summary("y", { capacity: null })]),
  );
  expect(totals.reporting).toHaveLength(5);
  expect(totals.exclusive).toEqual({ held: 6, total: 18, known: 3, unknown: 2 });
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
