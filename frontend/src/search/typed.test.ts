import { expect, test } from "vitest";

import { isForNames, readTyped } from "./typed";

test.each([
  ["edge-07", true],
  ["upf in telco", true],
  ["zone=a", false],
  ["zone in (a, b)", false],
  ["upf !zone", false],
  ["/", false],
])("whether %j is looked up among names", (text, expected) => {
  expect(isForNames(readTyped(text, 0))).toBe(expected);
});
