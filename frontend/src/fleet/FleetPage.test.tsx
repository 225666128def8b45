import { render, screen } from "@testing-library/preact";
import { expect, test } from "vitest";

import type { NodeSummary } from "../api/types";
import { finding, SILENCE, summary } from "../testing/builders";
import { FleetPage } from "./FleetPage";

function show(nodes: NodeSummary[]) {
  render(<FleetPage nodes={new Map(nodes.map((node) => [node.name, node]))} loads={new Map()} />);
  return [...document.querySelectorAll("a[data-node]")];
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

test("a node in a past gap is not passed off as healthy", () => {
  const [first] = show([summary("a"), summary("b", { in_gap: true, map: null, capacity: null, online: null })]);
  expect(first?.textContent).toContain("no data for");
  expect(screen.queryByText("No open findings.")).toBeNull();
});

test("a node found by a pod links to that pod", () => {
  history.replaceState(null, "", "/?q=upf");
  const tiles = show([summary("a.example", { pods: ["core5g/upf-0"] }), summary("b")]);
  expect(tiles.map((tile) => tile.getAttribute("href"))).toEqual(["/nodes/a.example?container=core5g/upf-0"]);
});

test("a large fleet is drawn a batch at a time", () => {
  expect(show(Array.from({ length: 5000 }, (_, index) => summary(`node-${index}`)))).toHaveLength(300);
  expect(screen.getByText("Show more (4,700 left)")).toBeTruthy();
});

test.each([false, true])("a node without an agent is not called silent (in a gap: %s)", (in_gap) => {
  const [tile] = show([summary("a", { has_agent: false, in_gap, map: null, capacity: null, online: null })]);
  expect(tile?.textContent).toContain(in_gap ? "no data for" : "no agent");
  expect(document.body.textContent).not.toContain("silent");
  expect(screen.getByText("and 1 without an agent")).toBeTruthy();
});

test("a note needs no attention, and leaves its node in its place", () => {
  const tiles = show([summary("a"), summary("b", { findings: [finding({ severity: "info", cpus: "1" })] })]);
  expect(tiles.map((tile) => tile.getAttribute("data-node"))).toEqual(["a", "b"]);
  expect(screen.getByRole("region", { name: "Needs attention" }).textContent).toContain("No alarms.");
  expect(screen.getByRole("region", { name: "Notes" }).textContent).toContain("It differs.");
  expect(screen.queryByText("in a finding")).toBeNull();
});
