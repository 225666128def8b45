import { AuditScreen } from "../admin/AuditScreen";
import { TokensScreen } from "../admin/TokensScreen";
import { UsersScreen } from "../admin/UsersScreen";
import { AlertCount } from "../alerts/AlertCount";
import { AlertsScreen } from "../alerts/AlertsScreen";
import { ReceiversScreen } from "../alerts/ReceiversScreen";
import { RulesScreen } from "../alerts/RulesScreen";
import { SilencesScreen } from "../alerts/SilencesScreen";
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

const ALERTING = { needs: "seeAll", liveOnly: true } as const;
const ADMIN = { needs: "administer", liveOnly: true } as const;

/** Every page, in the header's order. The build lists each `path`, which must be a literal, for the server. */
export const PAGES = [
  page({ path: "", label: "Fleet", component: FleetScreen }),
  page({ path: "findings", label: "Findings", component: FindingsScreen }),
  page({ path: "alerts", label: "Alerts", badge: AlertCount, component: AlertsScreen, ...ALERTING }),
  page({ path: "alerts/rules", component: RulesScreen, ...ALERTING }),
  page({ path: "alerts/receivers", component: ReceiversScreen, ...ALERTING }),
  page({ path: "alerts/silences", component: SilencesScreen, ...ALERTING }),
  page({ path: "fit", label: "Fit", component: FitScreen }),
  page({ path: "capacity", label: "Capacity", component: CapacityScreen }),
  page({ path: "waste", label: "Waste", component: WasteScreen }),
  page({ path: "preflight", label: "Preflight", component: PreflightScreen, needs: "seeAll" }),
  page({ path: "compare", label: "Compare", component: CompareScreen, needs: "seeAll" }),
  page({ path: "pods/:namespace/:name", component: PodScreen }),
  page({ path: "nodes/:name", component: NodeScreen, timeControls: NodeTimeControls }),
  page({ path: "admin/users", component: UsersScreen, ...ADMIN }),
  page({ path: "admin/tokens", component: TokensScreen, ...ADMIN }),
  page({ path: "admin/audit", component: AuditScreen, ...ADMIN }),
];
