/** Renders the node page, and finds its parts. */
import { render } from "@testing-library/preact";

import type { TrackedNode } from "../api/types";
import { decodeLoad } from "../cpus/load";
import { NodePage } from "../node/NodePage";
import { assignOwners, holdersOf } from "../node/owners";
import { nodeDocument, sample } from "./builders";

export const ALARMS = "[data-mark=critical], [data-mark=warning]";

export function show(changes: Partial<TrackedNode> = {}) {
  const node = nodeDocument(changes);
  render(<NodePage node={node} owners={assignOwners(holdersOf(node))} load={decodeLoad(sample(3, 100, 255))} />);
}

export function find(selector: string): HTMLElement {
  const element = document.querySelector<HTMLElement>(selector);
  if (!element) throw new Error(`Nothing matches ${selector}.`);
  return element;
}

export const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];
export const cell = (cpu: number) => find(`[data-cpu="${cpu}"]`);
export const row = (subject: string) => find(`[data-subject="${subject}"]`);
export const litCpus = () => all("[data-cpu][data-lit]").map((element) => element.dataset.cpu);
