import { render } from "@testing-library/preact";
import { expect, test } from "vitest";

import type { NodeFit } from "../api/planning";
import { FitMap } from "./FitMap";
import { headline, pinnedNodes } from "./outcomes";

function node(fits: boolean | null, pinned: boolean | null, replicas: number | null): NodeFit {
  const rest = { name: "n", simulated: false, reason: null, message: "", basis: null, containers: [], unchecked: [] };
  return { ...rest, fits, pinned, replicas };
}

const [PINNED, UNPINNED] = [node(true, true, 2), node(true, false, 50)];
const [REFUSED, UNKNOWN] = [node(false, null, 0), node(null, null, null)];

test.each([
  [[PINNED, UNPINNED], 1, "It would be pinned on 1 of 2 nodes, with room for 2 replicas."],
  [[PINNED, PINNED], 5, "It would be pinned on 2 of 2 nodes, with room for 4 replicas, of the 5 wanted."],
  [[UNPINNED, REFUSED], 1, "No node would pin it. It would run without exclusive CPUs on 1 node."],
  [[REFUSED], 1, "No node would admit it."],
  [[REFUSED, UNKNOWN], 1, "No node is known to admit it. For 1 node it cannot be known."],
])("the headline, case %#", (nodes, replicas, sentence) => {
  expect(headline({ nodes, pod: { workload: null, wanted_replicas: replicas, containers: [] } })).toBe(sentence);
});

test("the nodes whose CPUs can be drawn come first, so that the few maps that are fetched are theirs", () => {
  const predicted = { ...PINNED, basis: "allocator" } as const;
  expect(pinnedNodes([PINNED, REFUSED, predicted])).toEqual([predicted, PINNED]);
});

test("the map draws an app over the init container whose CPU it reuses", () => {
  const map = { frames: [], groups: [["0,2", "1,3"]], reserved: "0", exclusive: "", mixed: "", offline: "" };
  const containers = [
    { name: "setup", cpus: "1-2" },
    { name: "app", cpus: "1" },
  ];

  const cells = render(<FitMap map={map} containers={containers} />).container.querySelectorAll("[data-granted]");

  expect([...cells].map((cell) => cell.getAttribute("title"))).toEqual(["CPU 2, for setup", "CPU 1, for app"]);
});

test.each([
  ["8-9", "89"],
  ["99-100", "••"],
])("on a crowded map the CPUs %s are written as %s", (cpus, text) => {
  const socket = (first: number) => Array.from({ length: 32 }, (_, core) => `${first + core},${first + core + 64}`);
  const map = { frames: [], groups: [socket(0), socket(32)], reserved: "", exclusive: "", mixed: "", offline: "" };

  expect(render(<FitMap map={map} containers={[{ name: "app", cpus }]} />).getByRole("img").textContent).toBe(text);
});
