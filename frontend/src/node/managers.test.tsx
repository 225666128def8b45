import { fireEvent, screen } from "@testing-library/preact";
import { expect, test } from "vitest";

import type { Container, Pool, Role } from "../api/types";
import { finding, nodeDocument, pinned, shared, SILENCE, UPF, WEB } from "../testing/builders";
import { ALARMS, all, cell, find, litCpus, row, show } from "../testing/nodePage";
import { describeCpus, reservedCpus } from "./cpuFacts";

function pool(manager: string, name: string, role: Role, cpus: string): Pool {
  return { manager, name, role, cpus, capacity: null };
}

const MIXED = [...nodeDocument().pools, pool("openshift", "shared", "mixed", "4")];

test("a mixed CPU is held by no one, though it is declared and the kubelet reserves it", () => {
  show({ pools: MIXED, containers: [pinned(UPF, "1,4-5", { owned: "1,5" })] });
  expect(cell(4).dataset.tone).toBe("mixed");
  expect(screen.getByRole("list", { name: "Legend" }).textContent).toContain("mixed");
  expect(row(UPF).textContent).toContain("owns 1,5");
  expect(reservedCpus(MIXED)).toBe("0");
});

test.each([
  [true, "ungranted"],
  [false, "unknown"],
])("with grants known %s, a CPU that is only in an exclusive pool is %s", (grants_known, role) => {
  const pools = [pool("cmk", "exclusive", "exclusive", "1-2")];
  expect(describeCpus(nodeDocument({ pools, grants_known })).get(2)?.role).toBe(role);
});

test("a CPU that should be offline, but is not, is drawn as it is", () => {
  const pools = [...nodeDocument().pools, pool("openshift", "offlined", "offline", "7")];
  expect(describeCpus(nodeDocument({ pools })).get(7)?.role).toBe("shared");
});

test("pointing at a pool lights its CPUs, and a click keeps it", () => {
  show({ pools: MIXED });
  fireEvent.mouseEnter(find('[data-pool="openshift/shared"]'));
  expect(litCpus()).toEqual(["4"]);
  fireEvent.click(find('[data-pool="kubelet/allocatable"]'));
  expect(location.search).toBe("?pool=kubelet/allocatable");
  expect(find('[data-pool="kubelet/allocatable"]').textContent).toContain("2 of 6");
});

test.each<[Partial<Container>, string]>([
  [{ manager: "cmk", enforced: "0-7" }, "CMK pins by affinity"],
  [{ manager: "dra", enforced: "2-3" }, "part of declared"],
  [{ manager: "nri", enforced: "0-7" }, "other than declared"],
])("without a finding, %j is calm and has no tick", (changes, text) => {
  show({ containers: [shared(WEB, changes)] });
  expect(row(WEB).querySelector(".enforced small")?.textContent).toBe(text);
  expect(all(`${ALARMS}, .tick`)).toEqual([]);
  expect(find(".containers").textContent).not.toMatch(/settling|as declared/);
});

test("under CMK a container reaches what its threads do, and their drift marks the affinity", () => {
  show({
    containers: [pinned(UPF, "1,5", { manager: "cmk", enforced: "0-7", affinity: "2" })],
    findings: [finding({ code: "affinity-drift", subjects: [UPF] })],
  });
  fireEvent.mouseEnter(row(UPF));
  expect(litCpus().sort()).toEqual(["1", "2", "5"]);
  expect(all("td[data-mark]")).toEqual([find(".affinity")]);
});

test("a resize shows what was asked, admitted and first promised", () => {
  const resized = { asked: 4, admitted: 2, baseline: "1", kind: "sidecar", workload: "StatefulSet/upf" } as const;
  show({ containers: [pinned(UPF, "1,5", resized), shared(WEB, { asked: 0.25, admitted: 0.25 })] });
  expect(row(UPF).textContent).toMatch(/sidecar.*StatefulSet\/upf.*2 admitted.*promised 1/);
  expect(row(WEB).querySelector(".asked")?.textContent).toBe("0.25");
  expect(all("[data-cpu] .baseline").map((mark) => mark.parentElement)).toEqual([cell(1)]);
});

test("a note is no alarm", () => {
  show({ findings: [finding({ severity: "info", code: "stale-assignment", cpus: "1", subjects: [UPF] })] });
  expect(all(ALARMS)).toEqual([]);
  expect(find(".node-name").textContent).toBe("edge-071 note");
  expect(screen.getByText("No alarms.")).toBeTruthy();
});

test("a label stays text, and leads to the nodes that have it", () => {
  show({ labels: { rack: "<b>1</b>" } });
  const link = screen.getByText<HTMLAnchorElement>("rack=<b>1</b>");
  expect(new URL(link.href).searchParams.get("q")).toBe("rack=<b>1</b>");
});

test("a node without an agent is neither silent nor unreadable", () => {
  show({ topology: null, layout: [], findings: [SILENCE], sources: [{ name: "agent", status: "absent", detail: "" }] });
  expect(screen.getByText("No agent")).toBeTruthy();
  expect(screen.queryByText(/This node is silent|could not read/)).toBeNull();
});

test("a removed node says so, and does not pass off its last load as current", () => {
  show({ deleted: true });
  expect(screen.getByText("This node was removed from the cluster.")).toBeTruthy();
  expect(cell(1).getAttribute("aria-label")).toContain("load unknown");
});
