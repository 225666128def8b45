import { expect, test } from "vitest";

import { fleetUrl, nodeUrl, parseRoute } from "./routes";

const routeOf = (path: string) => parseRoute(new URL(path, location.origin));

test.each([
  ["/", { page: "fleet" }],
  ["/signin#secret", { page: "signin" }],
  ["/nodes/ip-10.ec2.internal/?cpu=3", { page: "node", name: "ip-10.ec2.internal" }],
  ["/nodes/%E0", { page: "missing" }],
  ["/nodes/a/b", { page: "missing" }],
])("%s has its route", (path, route) => {
  expect(routeOf(path)).toEqual(route);
});

test("addresses follow the base, and any name survives them", () => {
  document.querySelector("base")?.setAttribute("href", `${location.origin}/atlas/`);
  expect(fleetUrl({ q: "core5g/upf", colour: null })).toBe("/atlas/?q=core5g/upf");
  expect(routeOf(nodeUrl("a/b?#%"))).toEqual({ page: "node", name: "a/b?#%" });
});
