import "./ui/theme.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/stacked.css";
import "./findings/manual.css";

import { render } from "preact";

import { App } from "./app/App";
import { addressUnderBase } from "./routing/location";

const elsewhere = addressUnderBase();
const root = document.getElementById("app");
if (elsewhere) {
  // Only a page that was loaded under the prefix can read its cookies.
  location.replace(elsewhere);
} else if (root) {
  root.replaceChildren();
  render(<App />, root);
}
