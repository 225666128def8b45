import { render } from "@testing-library/preact";
import { expect, test } from "vitest";

import type { Headroom } from "../api/planning";
import { Shortage } from "./Shortage";

const UNKNOWN = { node: "here", simulated: false, size: 2, total: null, free: null, room: null } as Headroom;
const SIMULATED = { ...UNKNOWN, node: "sim", simulated: true, total: 14, free: 6, room: 3 };

test.each([
  [[UNKNOWN], /^Unknown$/],
  [[UNKNOWN, SIMULATED], /^6 of 14 CPUs free, with room for 3 more pods of 2/],
])("what is unknown is not summed as none", (rows, total) => {
  const { container } = render(<Shortage rows={rows} noun="node" />);

  expect(container.querySelector("dd:last-child")?.textContent).toMatch(total);
});
