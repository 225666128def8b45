import "./ui/theme.css";
import "./ui/base.css";

import { render } from "preact";

import { App } from "./app/App";

const root = document.getElementById("app");
if (root) {
  root.replaceChildren();
  render(<App />, root);
}
