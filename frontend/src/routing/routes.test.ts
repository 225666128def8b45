import { expect, test } from "vitest";

import { fleetUrl, matchPath, nodeUrl } from "./routes";

const match = (path: string, address: string) => matchPath(path, new URL(address, location.origin));

test.each([
  ["", "/", {}],
  ["", "/signin", null],
  ["signin", "/signin#secret", {}],
  ["nodes/:name", "/nodes/ip-10.ec2.internal/?cpu=3", { name: "ip-10.ec2.internal" }],
  ["nodes/:name", "/nodes/%E0", null],
  ["nodes/:name", "/nodes/a/b", null],
])("the path '%s' is tried on %s", (path, address, params) => {
  expect(match(path, address)).toEqual(params);
});

test("addresses follow the base, and any name survives them", () => {
  document.querySelector("base")?.setAttribute("href", `${location.origin}/atlas/`);
  expect(fleetUrl({ q: "core5g/upf", colour: null })).toBe("/atlas/?q=core5g/upf");
  expect(match("nodes/:name", nodeUrl("a/b?#%"))).toEqual({ name: "a/b?#%" });
});
