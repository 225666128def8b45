/** Small, healthy values for tests to change. The node has four cores: 0,4 is reserved and 1,5 is granted. */
import type {
  Acceptance,
  Container,
  MapFrame,
  TrackedNode,
  NodeSummary,
  TrackedFinding,
  UsageSample,
} from "../api/types";
import { type FleetNode, fleetOf } from "../fleet/fleet";

export const NOW = "2026-01-05T03:12:00Z";
export const UPF = "core5g/upf-0/app";
export const WEB = "shop/web-0/app";
const CORES = ["0,4", "1,5", "2,6", "3,7"];
const KUBELET = { name: "kubelet", policy: "static", options: {}, topology_policy: null };
export const CAPACITY = { total: 6, held: 2, free: 4, free_cpus: "2-3,6-7", free_cores: 2, largest_fit: null };

export function shared(subject: string, changes: Partial<Container> = {}): Container {
  const [namespace = null, pod = null, name = null] = subject.split("/");
  const pool = "0,2-4,6-7";
  return {
    namespace,
    pod,
    pod_uid: `uid-${subject}`,
    name,
    subject,
    id: `id-${subject}`,
    running: true,
    qos: "Burstable",
    manager: "kubelet",
    pool: "default",
    exclusive: false,
    kind: null,
    workload: null,
    asked: null,
    admitted: null,
    baseline: null,
    owned: null,
    memory_nodes: null,
    declared: pool,
    enforced: pool,
    affinity: pool,
    after_reload: null,
    quota_cpus: null,
    cgroup: null,
    usage: null,
    ...changes,
  };
}

export function pinned(subject: string, cpus: string, changes: Partial<Container> = {}): Container {
  const sets = { declared: cpus, owned: cpus, enforced: cpus, affinity: cpus };
  return shared(subject, { qos: "Guaranteed", pool: "allocatable", exclusive: true, ...sets, ...changes });
}

export function finding(changes: Partial<TrackedFinding> = {}): TrackedFinding {
  return {
    id: "1",
    code: "cpuset-drift",
    key: "",
    severity: "critical",
    title: "A cpuset differs",
    cpus: "",
    subjects: [],
    message: "It differs.",
    remedy: "Restart it.",
    confirm: "cat cpuset.cpus",
    settle_seconds: null,
    expires_at: null,
    since: NOW,
    state: "open",
    ...changes,
  };
}

export const SILENCE = finding({ code: "node-silent", severity: "warning", title: "The node is silent" });

export function nodeDocument(changes: Partial<TrackedNode> = {}): TrackedNode {
  const whole = [{ id: 0, cpus: "0-7" }];
  const cores = CORES.map((cpus, id) => ({ id, cpus }));
  return {
    name: "edge-07",
    observed_at: NOW,
    simulated: false,
    deleted: false,
    labels: null,
    grants_known: true,
    topology: {
      online: "0-7",
      offline: "",
      sockets: whole,
      numa: whole,
      l3: whole,
      cores,
      kinds: [],
      isolated: null,
      nohz_full: null,
    },
    layout: [{ label: "Socket 0", cpus: "0-7", boxes: [], cores: CORES, hardware: true }],
    managers: [KUBELET],
    pools: [
      { manager: "kubelet", name: "reserved", role: "reserved", cpus: "0,4", capacity: null },
      { manager: "kubelet", name: "default", role: "shared", cpus: "0,2-4,6-7", capacity: null },
      { manager: "kubelet", name: "allocatable", role: "exclusive", cpus: "1-3,5-7", capacity: CAPACITY },
    ],
    capacity: CAPACITY,
    containers: [pinned(UPF, "1,5"), shared(WEB)],
    interrupts: null,
    host_tasks: null,
    kernel_args: null,
    findings: [],
    unchecked: [],
    sources: [],
    agent_version: "1.0",
    clock_offset_seconds: 0,
    ...changes,
  };
}

export function summary(name: string, changes: Partial<NodeSummary> = {}): NodeSummary {
  return {
    name,
    observed_at: NOW,
    simulated: false,
    in_gap: false,
    has_agent: true,
    deleted: false,
    labels: null,
    severity: changes.findings?.[0]?.severity ?? null,
    online: "0-7",
    managers: [KUBELET],
    capacity: CAPACITY,
    findings: [],
    pods: [],
    holders: {},
    map: {
      groups: [CORES],
      frames: [{ label: "Socket 0", cores: 4, frames: [] }],
      reserved: "0,4",
      mixed: "",
      exclusive: "1,5",
      offline: "",
    },
    ...changes,
  };
}

export function fleetNodes(summaries: NodeSummary[]): FleetNode[] {
  return [...fleetOf(summaries).nodes.values()];
}

export function mapFrame(changes: Partial<MapFrame> = {}): MapFrame {
  const nothing = { shapes: {}, label_sets: {}, outlines: [], load: {}, levels: {}, nodes: [], usage: {}, matches: {} };
  return {
    type: "map",
    number: 1,
    now: NOW,
    snapshot: false,
    more: false,
    gone: [],
    search: [],
    ...nothing,
    ...changes,
  };
}

export function sample(...percents: number[]): UsageSample {
  return { observed_at: NOW, percent: btoa(String.fromCharCode(...percents)) };
}

export function acceptanceOf(
  { code, key, severity }: TrackedFinding,
  node = "edge-07",
  changes: Partial<Acceptance> = {},
): Acceptance {
  return {
    id: 1,
    reason: "Known.",
    accepted_by: "on-call",
    accepted_at: NOW,
    expires_at: NOW,
    withdrawn_at: null,
    withdrawn_by: null,
    faults: [{ node, simulated: false, code, key, severity }],
    ...changes,
  };
}
