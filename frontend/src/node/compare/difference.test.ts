import { expect, test } from "vitest";

import type { Container } from "../../api/types";
import { finding, nodeDocument, pinned, shared, UPF, WEB } from "../../testing/builders";
import { narrow } from "../changes/narrowing";
import { changedHands, containerChanges, findingChanges } from "./difference";

const upf = pinned(UPF, "1,5");
const DB = "data/db-0/app";

test.each<[string, Container[], string[], number[]]>([
  ["nothing", [upf, shared(WEB)], [], []],
  ["a pod gone", [shared(WEB)], [`${UPF} went`], [1, 5]],
  [
    "a new pod, which shrinks the pool",
    [upf, pinned(DB, "2"), shared(WEB, { declared: "0", enforced: "0" })],
    [`${DB} came`],
    [2],
  ],
  ["a pod made again", [{ ...upf, pod_uid: "new" }, shared(WEB)], [`${UPF} went`, `${UPF} came`], [1, 5]],
  ["a drift", [{ ...upf, enforced: "1-2,5" }, shared(WEB)], [`${UPF} changed`], []],
  ["a stop", [{ ...upf, running: false }, shared(WEB)], [`${UPF} stopped`], []],
  ["a cpuset that became unknown", [{ ...upf, enforced: null }, shared(WEB)], [], []],
])("the difference that %s makes", (_, containers, rows, cpus) => {
  const [before, after] = [nodeDocument(), nodeDocument({ containers })];
  expect(containerChanges(before, after).map(({ subject, change }) => `${subject} ${change}`)).toEqual(rows);
  expect([...changedHands(before, after)]).toEqual(cpus);
});

test("CPUs whose holder became unknown did not change hands", () => {
  const pools = [{ manager: "kubelet", name: "default", role: "shared" as const, cpus: null, capacity: null }];
  expect(changedHands(nodeDocument(), nodeDocument({ containers: [], pools })).size).toBe(0);
});

test("findings count when they opened or resolved in between", () => {
  const recorded = { ...finding(), node: "a", simulated: false, opened_at: null, resolved_at: null };
  const alarm = (from: number, to: number) => ({ finding: recorded, mark: recorded.severity, from, to });
  const alarms = [alarm(0, Infinity), alarm(0, 15), alarm(12, 15), alarm(15, Infinity)];
  expect(findingChanges(alarms, 10, Infinity)).toMatchObject([
    { opened: false, resolved: true },
    { opened: true, resolved: true },
    { opened: true, resolved: false },
  ]);
});

test("a selection narrows the events, unless it names nothing", () => {
  expect(narrow("a", { kind: "cpu", id: "12" }).query).toEqual({ node: "a", cpu: 12 });
  expect(narrow("a", { kind: "container", id: UPF }).query).toEqual({ node: "a", namespace: "core5g", pod: "upf-0" });
  expect(narrow("a", { kind: "cpu", id: "x" }).query).toEqual({ node: "a" });
});
