/** The shapes of the API and the live feed, named as the Python structs are. `null` always means unknown. */

/** A kernel CPU list, such as "0-3,8". */
export type CpuSet = string;
/** RFC 3339. */
export type Timestamp = string;

export type Severity = "info" | "warning" | "critical";
export type FindingState = "pending" | "open" | "resolved";
export type Role = "reserved" | "shared" | "exclusive" | "mixed" | "offline";
export type Qos = "Guaranteed" | "Burstable" | "BestEffort";

export interface Group {
  id: number;
  cpus: CpuSet;
}

export interface CoreKind {
  name: string;
  cpus: CpuSet;
}

export interface Topology {
  online: CpuSet;
  offline: CpuSet;
  sockets: Group[];
  numa: Group[];
  l3: Group[];
  cores: Group[];
  kinds: CoreKind[];
  isolated: CpuSet | null;
  nohz_full: CpuSet | null;
}

export interface Box {
  label: string;
  cpus: CpuSet;
  boxes: Box[];
  cores: CpuSet[];
  is_hardware: boolean;
}

export interface Manager {
  name: string;
  policy: string | null;
  options: Record<string, string>;
  topology_policy: string | null;
}

export interface Capacity {
  total: number | null;
  held: number | null;
  free: number | null;
  free_cpus: CpuSet | null;
  free_cores: number | null;
  largest_fit: number | null;
}

export interface Pool {
  manager: string;
  name: string;
  role: Role;
  cpus: CpuSet | null;
  capacity: Capacity | null;
}

export interface ContainerUsage {
  cpu_seconds: number | null;
  periods: number | null;
  throttled_periods: number | null;
  throttled_seconds: number | null;
  cpus_used: number | null;
  throttled_percent: number | null;
}

export interface Container {
  namespace: string | null;
  pod: string | null;
  pod_uid: string;
  name: string | null;
  subject: string;
  id: string | null;
  running: boolean | null;
  qos: Qos | null;
  manager: string | null;
  pool: string | null;
  exclusive: boolean | null;
  asked: number | null;
  declared: CpuSet | null;
  enforced: CpuSet | null;
  affinity: CpuSet | null;
  cgroup: string | null;
  usage: ContainerUsage | null;
}

export interface Finding {
  code: string;
  key: string;
  severity: Severity;
  title: string;
  cpus: CpuSet;
  subjects: string[];
  message: string;
  remedy: string;
  confirm: string | null;
}

export interface TrackedFinding extends Finding {
  id: string;
  since: Timestamp;
  state: FindingState;
}

export interface Unchecked {
  code: string;
  reason: string;
  subjects: string[];
}

export interface Source {
  name: string;
  status: "ok" | "absent" | "error";
  detail: string;
}

/** The node document as the dashboard gives it. */
export interface TrackedNode {
  name: string;
  observed_at: Timestamp;
  simulated: boolean;
  topology: Topology | null;
  layout: Box[];
  managers: Manager[];
  pools: Pool[];
  capacity: Capacity | null;
  containers: Container[];
  findings: TrackedFinding[];
  unchecked: Unchecked[];
  sources: Source[];
  agent_version: string;
  /** How far the node's clock is behind the dashboard's; negative when it is ahead. */
  clock_offset_seconds: number;
}

export interface NodeMap {
  groups: CpuSet[][];
  reserved: CpuSet | null;
  exclusive: CpuSet | null;
  offline: CpuSet;
}

export interface NodeSummary {
  name: string;
  observed_at: Timestamp;
  simulated: boolean;
  severity: Severity | null;
  online: CpuSet | null;
  managers: Manager[];
  capacity: Capacity | null;
  findings: TrackedFinding[];
  pods: string[];
  map: NodeMap | null;
}

export interface UsageSample {
  observed_at: Timestamp;
  /** Base64 of one byte per CPU: 0 to 100, or 255 for unknown. */
  percent: string;
}

export type Subscription = { subscribe: "fleet" } | { subscribe: "node"; name: string };

interface BaseFrame {
  number: number;
  now: Timestamp;
}

export interface FleetFrame extends BaseFrame {
  type: "fleet";
  snapshot: boolean;
  nodes: NodeSummary[];
  usage: Record<string, UsageSample>;
}

export interface NodeFrame extends BaseFrame {
  type: "node";
  name: string;
  /** Left out when only the load changed; `null` when there is no such node. */
  node?: TrackedNode | null;
  usage: Record<string, UsageSample>;
}

export interface HeartbeatFrame extends BaseFrame {
  type: "heartbeat";
}

export type Frame = FleetFrame | NodeFrame | HeartbeatFrame;

export interface User {
  name: string;
  role: string;
}

export interface Session {
  user: User | null;
  version: string;
  public_url: string | null;
  data_dir: string | null;
}

export type Credentials = { username: string; password: string } | { link: string };
