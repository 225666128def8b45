import { expect, test } from "vitest";

import type { Assignment, Container, NodeFinding } from "../../api/types";
import { loadFrom, loadOf } from "../../cpus/load";
import { lastLoad } from "../../past/nodeAt";
import { acceptanceOf, finding, nodeDocument, pinned, UPF } from "../../testing/builders";
import { DAY, rfc3339 } from "../../time/moments";
import { faultBlocks, grantBlocks } from "./blocks";
import { ColumnBuilder, columnsOf } from "./columns";
import { alarmsOf, joinGrants } from "./periods";
import { cpuAt, layOutRows } from "./rows";
import { revisionOf, withSilence } from "./useHistory";

const rows = layOutRows(nodeDocument().layout, null);
const geometry = { rows, span: { from: 0, to: 1000 }, width: 100 };
const time = (moment: number | null) => (moment === null ? null : rfc3339(moment));

function held(container: Container, from: number, to: number | null): Assignment {
  const place = { node: "a", simulated: false, interval: "", ended_by_gap: false, follows_pool: false };
  return { ...container, ...place, start: rfc3339(from), end: time(to) };
}

function found(opened: number | null, changes: Partial<NodeFinding> = {}): NodeFinding {
  return {
    ...finding({ cpus: "1" }),
    node: "a",
    simulated: false,
    opened_at: time(opened),
    resolved_at: null,
    ...changes,
  };
}

test("consecutive intervals are one band, but not across a gap or a new pod of the same name", () => {
  const upf = pinned(UPF, "1,5");
  const intervals = [
    held({ ...upf, pod_uid: "new" }, 40, null),
    held(upf, 30, 40),
    held(upf, 10, 20),
    held(upf, 0, 10),
  ];
  expect(joinGrants(intervals).map(({ from, to }) => [from, to])).toEqual([
    [0, 20],
    [30, 40],
    [40, Infinity],
  ]);
});

test("a band leaves out the mixed CPUs", () => {
  expect(joinGrants([held(pinned(UPF, "1,4-5", { owned: "1,5" }), 0, null)])[0]?.cpus).toBe("1,5");
});

test("a finished init container lies under its successor", () => {
  const init = pinned("core5g/upf-0/init", "1,5", { running: false });
  expect(joinGrants([held(pinned(UPF, "1,5"), 0, null), held(init, 5, null)]).at(-1)?.subject).toBe(UPF);
});

test("neighbouring cores make one block, and one thread takes half a row", () => {
  const blocks = grantBlocks(
    joinGrants([held(pinned(UPF, "1-2,5-6"), 0, 500), held(pinned("a/b/c", "7"), 999, null)]),
    geometry,
  );
  expect(blocks).toMatchObject([
    { left: 0, right: 50, top: 35, bottom: 105 },
    { left: 98, right: 100, top: 122.5, bottom: 140 },
  ]);
  expect(cpuAt(rows, 130)).toBe(7);
});

test("only a fault that opened is drawn over the cores", () => {
  const findings = [found(null), found(0, { severity: "info" }), found(0, { code: "pool-exhausted" }), found(500)];
  expect(faultBlocks(alarmsOf(findings, []), geometry)).toMatchObject([{ left: 50, right: 100 }]);
});

test("a finding raises no alarm for as long as it was accepted", () => {
  const fault = found(100);
  const acceptances = [
    acceptanceOf(fault, "a", { accepted_at: rfc3339(300), withdrawn_at: time(500) }),
    acceptanceOf(fault, "a", { accepted_at: rfc3339(800), expires_at: rfc3339(Date.now() + DAY) }),
    acceptanceOf({ ...fault, key: "another" }, "a", { accepted_at: rfc3339(0) }),
  ];
  const alarms = alarmsOf([fault], acceptances);
  expect(alarms.map(({ mark, to }) => `${mark} ${to}`)).toEqual([
    "critical 300",
    "accepted 500",
    "critical 800",
    "accepted Infinity",
  ]);
  expect(faultBlocks(alarms, geometry)).toMatchObject([
    { left: 10, right: 30 },
    { left: 50, right: 80 },
  ]);
});

test.each([1, 2, 192, 4096])("%i cores fit the plot, and the selected one can be read", (count) => {
  const cores = Array.from({ length: count }, (_, cpu) => String(cpu));
  const layout = [{ label: "", cpus: "", boxes: [], cores, hardware: true }];
  const { rows, height, lanes } = layOutRows(layout, 0);
  expect(height).toBe(layOutRows(layout, null).height);
  expect(height).toBeLessThanOrEqual(400);
  expect(rows.at(-1)?.bottom).toBeCloseTo(height);
  expect(lanes.get(0)?.bottom).toBeGreaterThanOrEqual(15);
});

test("missing usage stays unknown", () => {
  const mean = [[10.4, null], null];
  const series = {
    node: "a",
    simulated: false,
    step: 10,
    times: [0, 10_000].map(rfc3339),
    cpus: [0, 2],
    mean,
    peak: mean,
    gaps: [],
  };
  expect(columnsOf(series).map((column) => [...column.mean])).toEqual([[10, 255, 255]]);
  expect([0, 1, 2].map((cpu) => loadOf(lastLoad(series), cpu))).toEqual([10, null, null]);
  expect(lastLoad({ ...series, mean: [null, null] })).toBeUndefined();
});

test("the feed's samples become steps with a mean and a peak", () => {
  const builder = new ColumnBuilder(10_000);
  const add = (at: number, ...percent: number[]) => builder.add(loadFrom(rfc3339(at), Uint8Array.from(percent)));
  expect([add(11_000, 255, 20), add(12_000, 255, 40)]).toEqual([null, null]);
  expect(add(20_000, 0, 0)).toEqual({
    from: 10_000,
    to: 20_000,
    mean: Uint8Array.of(255, 30),
    peak: Uint8Array.of(255, 40),
  });
});

test("a silent node's timeline ends in a gap", () => {
  expect(withSilence([], 1000)).toEqual([{ from: 31_000, to: Infinity }]);
  expect(withSilence([], null)).toEqual([]);
});

test("a new grant is a reason to ask again, and a new report of the same is not", () => {
  const revision = revisionOf(nodeDocument());
  expect(revisionOf(nodeDocument({ observed_at: rfc3339(0) }))).toBe(revision);
  expect(revisionOf(nodeDocument({ containers: [pinned(UPF, "2,6")] }))).not.toBe(revision);
});
