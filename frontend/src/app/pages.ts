import { AuditScreen } from "../admin/AuditScreen";
import { TokensScreen } from "../admin/TokensScreen";
import { UsersScreen } from "../admin/UsersScreen";
import { CapacityScreen } from "../capacity/CapacityScreen";
import { FitScreen } from "../fit/FitScreen";
import { FindingsScreen } from "../incidents/FindingsScreen";
import { CompareScreen } from "../outliers/CompareScreen";
import { PodScreen } from "../pod/PodScreen";
import { PreflightScreen } from "../preflight/PreflightScreen";
import { WasteScreen } from "../waste/WasteScreen";
import { FleetScreen } from "./FleetScreen";
import { NodeScreen, NodeTimeControls } from "./NodeScreen";
import { page } from "./page";

/** Every page, in the header's order. The build lists each `path`, which must be a literal, for the server. */
export const PAGES = [
  page({ path: "", label: "Fleet", component: FleetScreen }),
  page({ path: "findings", label: "Findings", component: FindingsScreen }),
  page({ path: "fit", label: "Fit", component: FitScreen }),
  page({ path: "capacity", label: "Capacity", component: CapacityScreen }),
  page({ path: "waste", label: "Waste", component: WasteScreen }),
  page({ path: "preflight", label: "Preflight", component: PreflightScreen, needs: "seeAll" }),
  page({ path: "compare", label: "Compare", component: CompareScreen, needs: "seeAll" }),
  page({ path: "pods/:namespace/:name", component: PodScreen }),
  page({ path: "nodes/:name", component: NodeScreen, timeControls: NodeTimeControls }),
  page({ path: "admin/users", component: UsersScreen, needs: "administer", liveOnly: true }),
  page({ path: "admin/tokens", component: TokensScreen, needs: "administer", liveOnly: true }),
  page({ path: "admin/audit", component: AuditScreen, needs: "administer", liveOnly: true }),
];
