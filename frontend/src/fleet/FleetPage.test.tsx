import { render, screen } from "@testing-library/preact";
import { expect, test, vi } from "vitest";

import type { NodeSummary } from "../api/types";
import { finding, SILENCE, summary } from "../testing/builders";
import { fleetOf } from "./fleet";
import { FleetPage } from "./FleetPage";

/** As a table, since there is no canvas here. Returns the rows. */
function show(nodes: NodeSummary[], query = "", onLook = vi.fn()) {
  history.replaceState(null, "", `/?show=table${query}`);
  render(<FleetPage fleet={fleetOf(nodes)} onLook={onLook} />);
  return [...document.querySelectorAll("tbody tr")];
}

test("silent and simulated nodes say so", () => {
  const [silent, simulated] = show([
    summary("a", { simulated: true }),
    summary("b", { findings: [SILENCE], in_gap: true }),
  ]);
  expect(silent?.textContent).toContain("silent for");
  expect(simulated?.querySelector("[aria-label=simulated]")).not.toBeNull();
  expect(screen.getByText("1 simulated")).toBeTruthy();
});

test("a manager besides the kubelet is named as one", () => {
  const managers = ["kubelet", "dra"].map((name) => ({ name, policy: null, options: {}, topology_policy: null }));
  const rows = show([summary("a"), summary("b", { managers })]);
  expect(rows.map((row) => row.lastElementChild?.textContent)).toEqual(["", "managed by dra"]);
});

test("a node in a past gap is not passed off as healthy", () => {
  const [first] = show([summary("a"), summary("b", { in_gap: true, map: null, capacity: null, online: null })]);
  expect(first?.textContent).toContain("no data for");
  expect(screen.queryByText("No open findings.")).toBeNull();
});

test("a node found by a pod links to that pod", () => {
  const rows = show([summary("a.example", { pods: ["core5g/upf-0"] }), summary("b")], "&q=upf");
  expect(rows.map((row) => row.querySelector("a")?.getAttribute("href"))).toEqual([
    "/nodes/a.example?container=core5g/upf-0",
  ]);
});

test("a large fleet is listed a batch at a time", () => {
  expect(show(Array.from({ length: 5000 }, (_, index) => summary(`node-${index}`)))).toHaveLength(100);
  expect(screen.getByText("Show more (4,900 left)")).toBeTruthy();
});

test.each([false, true])("a node without an agent is not called silent (in a gap: %s)", (in_gap) => {
  const [row] = show([summary("a", { has_agent: false, in_gap, map: null, capacity: null, online: null })]);
  expect(row?.textContent).toContain(in_gap ? "no data for" : "no agent");
  expect(document.body.textContent).not.toContain("silent");
  expect(screen.getByText("and 1 without an agent")).toBeTruthy();
});

test("a note needs no attention, and leaves its node in its place", () => {
  const rows = show([summary("a"), summary("b", { findings: [finding({ severity: "info", cpus: "1" })] })]);
  expect(rows.map((row) => row.querySelector("a")?.textContent)).toEqual(["a", "b"]);
  expect(screen.getByRole("region", { name: "Needs attention" }).textContent).toContain("No alarms.");
  expect(screen.getByRole("region", { name: "Notes" }).textContent).toContain("It differs.");
});

test("the feed is asked for one example of each code, and for the words that could be pods", () => {
  const onLook = vi.fn();
  show(
    ["b", "a"].map((name) => summary(name, { findings: [finding()] })),
    "&q=UPF+rack=1",
    onLook,
  );
  expect(onLook.mock.calls).toEqual([[{ detail: ["a"], levels: false, search: ["upf"] }]]);
});
