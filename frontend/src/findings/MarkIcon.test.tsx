import { render } from "@testing-library/preact";
import { expect, test } from "vitest";

import { MarkIcon } from "./MarkIcon";

test.each(["critical", "warning", "info"] as const)("%s is made of paths, which a saved legend can copy", (mark) => {
  const icon = render(<MarkIcon mark={mark} />).getByRole("img");
  expect([...icon.children].map(({ localName }) => localName)).toEqual(["path", "path"]);
});
