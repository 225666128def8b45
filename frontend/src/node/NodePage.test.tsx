import { fireEvent, screen } from "@testing-library/preact";
import { expect, test } from "vitest";

import type { FindingState, TrackedNode } from "../api/types";
import { finding, pinned, shared, SILENCE, UPF, WEB } from "../testing/builders";
import { ALARMS, all, cell, litCpus, row, show } from "../testing/nodePage";

const manyShared = (count: number) => Array.from({ length: count }, (_, index) => shared(`shop/web-${index}/app`));

function lagging(state: FindingState): Partial<TrackedNode> {
  return {
    containers: [pinned(UPF, "1,5"), shared(WEB, { enforced: "0-7" })],
    findings: [
      finding({ state, severity: "warning", cpus: "1,5", subjects: [WEB] }),
      finding({ state, id: "2", code: "exclusive-overlap", cpus: "1,5", subjects: [UPF, WEB] }),
    ],
  };
}

test("a cell's label names its holder and its load", () => {
  show();
  expect(cell(1).getAttribute("aria-label")).toBe(`CPU 1 C, held by ${UPF}, load 100%`);
  expect(cell(2).getAttribute("aria-label")).toBe("CPU 2, shared, load unknown");
});

test("the shared pool's lag raises no alarm", () => {
  show(lagging("pending"));
  expect(all(ALARMS)).toEqual([]);
  expect(row(WEB).textContent).toContain("settling");
  expect(screen.getByText("No open findings.")).toBeTruthy();
});

test("an open finding marks its CPUs and its containers", () => {
  show(lagging("open"));
  expect(all("[data-cpu][data-mark=critical]")).toEqual([cell(1), cell(5)]);
  expect(row(WEB).querySelector(".enforced")?.getAttribute("data-mark")).toBe("warning");
  expect(row(UPF).querySelector(".enforced")?.getAttribute("data-mark")).toBeNull();
  expect(screen.getAllByText("cat cpuset.cpus")).toHaveLength(2);
});

test("pointing lights both ways, and a click keeps the selection in the address", () => {
  show();
  fireEvent.mouseEnter(cell(5));
  expect(all("[data-subject][data-lit]")).toEqual([row(UPF)]);
  fireEvent.mouseEnter(row(UPF));
  expect(litCpus()).toEqual(["1", "5"]);
  fireEvent.click(row(UPF));
  fireEvent.mouseLeave(row(UPF));
  expect(litCpus()).toEqual(["1", "5"]);
  expect(location.search).toBe(`?container=${UPF}`);
  fireEvent.keyDown(document.body, { key: "Escape" });
  expect(litCpus()).toEqual([]);
});

test.each([
  [20, 20],
  [21, 0],
])("of %i shared containers %i are listed at first", (count, listed) => {
  show({ containers: manyShared(count) });
  expect(all("[data-subject]")).toHaveLength(listed);
  fireEvent.click(screen.getByText(`${count} shared containers`));
  expect(all("[data-subject]")).toHaveLength(count - listed);
});

test("folding hides neither a faulty nor a selected container", () => {
  history.replaceState(null, "", "/?container=shop/web-7");
  show({ containers: manyShared(30), findings: [finding({ subjects: [WEB] })] });
  expect(all("[data-subject]")).toEqual([row(WEB), row("shop/web-7/app")]);
});

test("an unknown cpuset is shown as unknown, and a stopped holder as not running", () => {
  show({ containers: [shared(WEB, { enforced: null }), pinned(UPF, "1,5", { running: false, enforced: null })] });
  expect(row(WEB).querySelector(".enforced")?.textContent).toBe("unknown");
  expect(row(UPF).textContent).toContain("Not running");
});

test("a silent node does not pass off its last load as current", () => {
  show({ findings: [SILENCE] });
  expect(screen.getByText("This node is silent.")).toBeTruthy();
  expect(cell(1).getAttribute("aria-label")).toContain("load unknown");
});

test("a machine without Kubernetes opens in load colours", () => {
  show({ managers: [], pools: [], containers: [], capacity: null });
  expect(cell(1).dataset.tone).toBe("load-9");
  expect(all(ALARMS)).toEqual([]);
});

test("a simulated node, a wrong clock and a missing topology are each named", () => {
  show({ simulated: true, clock_offset_seconds: -300, topology: null, layout: [] });
  expect(screen.getByText("Simulated")).toBeTruthy();
  expect(screen.getByText(/clock is 5 min ahead of/)).toBeTruthy();
  expect(screen.getByText(/could not read this node’s topology/)).toBeTruthy();
});
