import { expect, test } from "vitest";

import { sparkPath } from "./Sparkline";

test("a trend's line breaks where there was no data", () => {
  expect(sparkPath([4, 2, null, 0], 4)).toBe("M0.0 1.0H35.0V11.0H70.0M105.0 21.0H140.0");
});
