import { FleetScreen } from "./FleetScreen";
import { NodeScreen, NodeTimeControls } from "./NodeScreen";
import { page } from "./page";

/** Every page, in the header's order. The build lists each `path`, which must be a literal, for the server. */
export const PAGES = [
  page({ path: "", label: "Fleet", component: FleetScreen }),
  page({ path: "nodes/:name", component: NodeScreen, timeControls: NodeTimeControls }),
];
