import { fireEvent, render, screen } from "@testing-library/preact";
import { expect, test } from "vitest";

import { NodePage } from "../node/NodePage";
import { acceptanceOf, finding, nodeDocument, SILENCE, UPF } from "../testing/builders";
import { withAcceptances } from "./acceptances";
import { isAccepted, isSilent } from "./findings";
import { Prose } from "./Prose";

const DRIFT = finding({ key: "a" });

test.each([
  ["the same fault", acceptanceOf(DRIFT), true],
  ["another node's", acceptanceOf(DRIFT, "edge-08"), false],
  ["another container's", acceptanceOf({ ...DRIFT, key: "b" }), false],
  ["a milder one", acceptanceOf({ ...DRIFT, severity: "warning" }), false],
])("an acceptance of %s", (_, acceptance, covers) => {
  expect(withAcceptances(nodeDocument({ findings: [DRIFT] }), [acceptance]).findings.some(isAccepted)).toBe(covers);
});

test("a node whose silence is accepted is still silent", () => {
  expect(isSilent(withAcceptances(nodeDocument({ findings: [SILENCE] }), [acceptanceOf(SILENCE)]))).toBe(true);
});

test("only a finding's own containers become links, and a full stop is no part of one", () => {
  render(
    <Prose text={`See /var/lib/kubelet, kubelet/default and ${UPF}.`} subjects={[UPF, "kubelet/default"]} node="a" />,
  );
  expect(screen.getAllByRole("link").map((link) => link.getAttribute("href"))).toEqual(["/pods/core5g/upf-0?node=a"]);
});

test("an overlay tags the CPUs that have something, and says when that is unknown", () => {
  const interrupts = [1000, 100].map((per_second, irq) => ({ irq, name: "eth0", cpu: 5, per_second }));
  const { container } = render(<NodePage node={nodeDocument({ interrupts })} load={undefined} owners={new Map()} />);
  const tags = () => [...container.querySelectorAll(".cell .overlay-tag")];

  fireEvent.click(screen.getByRole("button", { name: "Interrupts" }));
  expect(tags().map((tag) => [tag.parentElement?.dataset.cpu, tag.textContent])).toEqual([["5", "1k"]]);

  fireEvent.click(screen.getByRole("button", { name: "Host tasks" }));
  expect(tags()).toEqual([]);
  expect(screen.getByRole("list", { name: "Legend" }).textContent).toContain("host tasks unknown");
});
