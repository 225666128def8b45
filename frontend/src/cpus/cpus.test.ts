import { expect, test } from "vitest";

import { sample } from "../testing/builders";
import { countCpus, formatCpus, hasCpu, parseCpus } from "./cpuset";
import { decodeLoad, loadOf, loadTone } from "./load";

test.each([
  ["", []],
  ["0", [0]],
  ["0-2,9-10,8191", [0, 1, 2, 9, 10, 8191]],
])("the CPU list %j is read and written back", (list, cpus) => {
  expect(parseCpus(list)).toEqual(cpus);
  expect(countCpus(list)).toBe(cpus.length);
  expect(formatCpus(cpus.toReversed())).toBe(list);
  expect(hasCpu(list, 0)).toBe(cpus.length > 0);
  expect(hasCpu(list, 3)).toBe(false);
});

test("an unknown load is not an idle CPU", () => {
  const load = decodeLoad(sample(100, 5, 0, 255));
  expect([0, 1, 2, 3, 4].map((cpu) => loadOf(load, cpu))).toEqual([100, 5, 0, null, null]);
  expect([null, 0, 100].map(loadTone)).toEqual(["unknown", "load-0", "load-9"]);
  expect([load.known, decodeLoad(sample(255)).known]).toEqual([3, 0]);
});
