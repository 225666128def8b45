import { expect, test } from "vitest";

import type { Box, TrackedNode } from "../api/types";
import { nodeDocument, pinned, UPF } from "../testing/builders";
import { containerRows } from "./containers/rows";
import { describeCpus } from "./cpuFacts";
import { light } from "./focus";
import { cellSize, planFrames } from "./heatmap/plan";
import { assignOwners, ownerLetter, ownerTone } from "./owners";

const HEALTHY = nodeDocument();
const withPolicy = (policy: string | null) => HEALTHY.managers.map((manager) => ({ ...manager, policy }));

test.each<[string, Partial<TrackedNode>, string[]]>([
  ["static", {}, ["reserved", "exclusive", "shared"]],
  [
    "no checkpoint",
    { containers: [], pools: HEALTHY.pools.map((pool) => (pool.role === "shared" ? { ...pool, cpus: null } : pool)) },
    ["reserved", "unknown", "unknown"],
  ],
  ["policy none", { containers: [], pools: [], managers: withPolicy("none") }, ["shared", "shared", "shared"]],
  [
    "policy unknown",
    { containers: [], pools: [], managers: withPolicy(null), grants_known: false },
    ["unknown", "unknown", "unknown"],
  ],
  ["no Kubernetes", { containers: [], pools: [], managers: [] }, ["unmanaged", "unmanaged", "unmanaged"]],
])("the roles of CPUs: %s", (_, changes, roles) => {
  const cpus = describeCpus(nodeDocument(changes));
  expect([0, 1, 2].map((cpu) => cpus.get(cpu)?.role)).toEqual(roles);
});

test("a running container comes before a finished one with the same grant", () => {
  const containers = [pinned("core5g/upf-0/init", "1,5", { running: false }), pinned(UPF, "1,5")];
  expect(describeCpus(nodeDocument({ containers })).get(1)?.holders[0]?.subject).toBe(UPF);
});

test("an offline CPU missing from a cgroup is no difference", () => {
  const topology = HEALTHY.topology && { ...HEALTHY.topology, online: "0-4,6-7", offline: "5" };
  const node = nodeDocument({ topology, containers: [pinned(UPF, "1,5", { enforced: "1" })] });
  expect(containerRows(node).prominent[0]?.agreement).toBe("matches");
});

test("a pod lights its containers' CPUs, and what is not there lights nothing", () => {
  expect(light(HEALTHY, { kind: "container", id: "core5g/upf-0" })?.cpus).toEqual(new Set([1, 5]));
  expect(light(HEALTHY, { kind: "container", id: "core5g/upf" })).toBeNull();
  expect(light(HEALTHY, { kind: "cpu", id: "99" })).toBeNull();
  expect(light(HEALTHY, { kind: "cpu", id: "x" })).toBeNull();
});

test("holders keep their colours as others come and go, and never share a letter", () => {
  const names = Array.from({ length: 40 }, (_, index) => `ns/pod-${index}/app`);
  const few = assignOwners(names.slice(30, 38));
  const many = assignOwners(names, few);
  expect(new Set([...few.values()].map(ownerTone)).size).toBe(8);
  expect([...few].every(([name, slot]) => many.get(name) === slot)).toBe(true);
  expect(new Set([...many.values()].map(ownerLetter)).size).toBe(40);
});

test("sockets stand side by side when there is room, and stack when there is not", () => {
  const socket: Box = {
    label: "",
    cpus: "",
    boxes: [],
    hardware: true,
    cores: Array.from({ length: 10 }, () => "0-1"),
  };
  expect(planFrames([socket, socket], 1000, cellSize(40)).columns).toBe(2);
  expect(planFrames([socket, socket], 260, cellSize(40)).columns).toBe(1);
});
