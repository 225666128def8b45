/** Short names for the schema's shapes, and the live feed's frames. `null` always means unknown. */
import type { components } from "./schema";

type Schemas = components["schemas"];

/** A kernel CPU list, such as "0-3,8". */
export type CpuSet = string;
/** RFC 3339. */
export type Timestamp = string;

export type Assignment = Schemas["Assignment"];
export type Box = Schemas["Box"];
export type Capacity = Schemas["Capacity"];
export type Container = Schemas["Container"];
export type ContainerUsage = Schemas["ContainerUsage"];
export type Manager = Schemas["Manager"];
export type NoData = Schemas["NoData"];
export type NodeMap = Schemas["NodeMap"];
export type Pool = Schemas["Pool"];
export type Session = Schemas["Session"];
export type Source = Schemas["Source"];
export type Topology = Schemas["Topology"];
export type Unchecked = Schemas["Unchecked"];
export type UsageSeries = Schemas["UsageSeries"];
export type Acceptance = Schemas["Acceptance"];
export type Accepted = Schemas["Accepted"];
export type Comparison = Schemas["Comparison"];
export type ContainerVerdict = Schemas["ContainerVerdict"];
export type Difference = Schemas["Difference"];
export type HostTask = Schemas["HostTask"];
export type Incident = Schemas["Incident"];
export type Interrupt = Schemas["Interrupt"];
export type Move = Schemas["Move"];
export type NoPod = Schemas["NoPod"];
export type Outlier = Schemas["Outlier"];
export type Preflight = Schemas["Preflight"];
export type PodDetail = Schemas["PodDetail"];
export type UncheckedRules = Schemas["UncheckedRules"];
export type Credentials = Schemas["SignIn"];
export type NodeEvent = Schemas["Event"];
export type User = Schemas["SessionUser"];
export type Severity = TrackedFinding["severity"];
export type FindingState = TrackedFinding["state"];
export type Role = Pool["role"];

/** The feed gives findings as they were recorded, without what the REST API adds. */
export type TrackedFinding = Omit<Schemas["FindingDetail"], "docs_url" | "acceptance"> & {
  acceptance?: Accepted | null;
};
export type NodeFinding = TrackedFinding & Omit<Schemas["NodeFinding"], keyof Schemas["FindingDetail"]>;
export type TrackedNode = Omit<Schemas["NodeDetail"], "findings"> & { findings: TrackedFinding[] };
export type NodeSummary = Omit<Schemas["NodeSummary"], "findings"> & { findings: TrackedFinding[] };

export interface UsageSample {
  observed_at: Timestamp;
  /** Base64 of one byte per CPU: 0 to 100, or 255 for unknown. */
  percent: string;
}

/** What says whether a finding is an alarm, and where. */
export type BriefFinding = Pick<
  TrackedFinding,
  "code" | "key" | "severity" | "title" | "cpus" | "state" | "acceptance"
>;
export type Shape = Pick<NodeMap, "groups" | "frames">;
/** By the word that was searched for. */
export type PodMatches = Record<string, { pod: string; cpus: CpuSet }>;

/** docs/live-feed.md says what a field means when it is left out. */
export interface Outline {
  name: string;
  observed_at: Timestamp;
  managers: string[];
  capacity: Omit<Capacity, "largest_fit"> | null;
  map: { shape: string; reserved: CpuSet | null; exclusive: CpuSet | null; offline?: CpuSet; mixed?: CpuSet } | null;
  labels: string | null;
  hostname?: string;
  simulated?: boolean;
  in_gap?: boolean;
  has_agent?: boolean;
  deleted?: boolean;
  findings?: Omit<BriefFinding, "state">[];
  owners?: Record<string, CpuSet>;
}

/** What a follower of the map wants besides the outlines. */
export interface Look {
  detail: string[];
  levels: boolean;
  search: string[];
}

export type Subscription = ({ subscribe: "map" } & Partial<Look>) | { subscribe: "node"; name: string };

interface BaseFrame {
  number: number;
  now: Timestamp;
}

export interface MapFrame extends BaseFrame {
  type: "map";
  snapshot: boolean;
  more: boolean;
  gone: string[];
  shapes: Record<string, Shape>;
  label_sets: Record<string, Record<string, string>>;
  outlines: Outline[];
  load: Record<string, number | null>;
  levels: Record<string, string>;
  nodes: NodeSummary[];
  usage: Record<string, UsageSample>;
  search: string[];
  matches: Record<string, PodMatches>;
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

export type Frame = MapFrame | NodeFrame | HeartbeatFrame;
