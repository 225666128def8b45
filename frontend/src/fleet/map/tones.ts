/** What each CPU's colour says, as an index into `TONES`, by CPU number. */
import type { CpuSet, NodeMap } from "../../api/types";
import { ranges } from "../../cpus/cpuset";
import { LOAD_STEPS } from "../../cpus/load";
import { isNote, isOpen, markedCpus, worstFirst } from "../../findings/findings";
import { OWNER_COLOURS } from "../../ui/palette";
import { type FleetNode, isUnheard } from "../fleet";
import { type Plan, planOf } from "./plan";

export const FLEET_MODES = ["role", "owner", "load", "free", "findings"] as const;
export type FleetMode = (typeof FLEET_MODES)[number];

/** Each is a colour of the theme, but the first two, which are drawn hollow. */
export const TONES = [
  ...["unknown", "offline", "shared", "reserved", "reserved-solid", "mixed", "exclusive", "taken"],
  ...["free-core", "free-thread", "critical", "warning-fill", "info", "critical-soft", "warning-soft", "info-soft"],
  ...Array.from({ length: LOAD_STEPS }, (_, step) => `load-${step}`),
  ...Array.from({ length: OWNER_COLOURS }, (_, slot) => `owner-${slot}`),
];
export const HOLLOW_TONES = 2;

/** Added to a tone: for a node that is not heard from, the rest of a node that matches, and a node that does not. */
export const [GREYED, FADED, DIMMED] = [64, 128, 192];

const INDEX = new Map(TONES.map((name, index) => [name, index]));
const tone = (name: string) => INDEX.get(name) ?? 0;
const FIRST_LOAD = tone("load-0");
const FAULTS = { critical: "critical", warning: "warning-fill", info: "info" };

/** All that a node's colours depend on besides the node. */
export interface Colouring {
  mode: FleetMode;
  /** The colour of each namespace that has one. */
  owners: ReadonlyMap<string, number> | null;
  /** A digit for each CPU, or the node's mean until those have come. */
  load: string | number | null;
  /** The CPUs that a search lights: all of them if it is empty, and none if it is null. */
  lit: CpuSet | null;
}

export function tonesOf(node: FleetNode, map: NodeMap, colouring: Colouring): Uint8Array {
  const tones = MODES[colouring.mode](node, map, planOf(map), colouring);
  fill(tones, map.offline, "offline");
  const { lit } = colouring;
  const whole = lit === null ? DIMMED : isUnheard(node) ? GREYED : 0;
  if (!whole && !lit) return tones;
  const shaded = tones.map((plain) => plain + (lit ? FADED : whole));
  for (const [first, last] of ranges(lit ?? "")) {
    for (let cpu = first; cpu <= last; cpu++) shaded[cpu] = (tones[cpu] ?? 0) + whole;
  }
  return shaded;
}

export function roleTones(plan: Plan, map: NodeMap, reserved = "reserved-solid", held = "exclusive"): Uint8Array {
  const tones = plain(plan, map.exclusive === null ? "unknown" : "shared");
  fill(tones, map.reserved, reserved);
  fill(tones, map.mixed, "mixed");
  fill(tones, map.exclusive, held);
  fill(tones, map.offline, "offline");
  return tones;
}

const MODES: Record<FleetMode, (node: FleetNode, map: NodeMap, plan: Plan, colouring: Colouring) => Uint8Array> = {
  role: (node, map, plan) => withFaults(roleTones(plan, map), node, false),

  owner(node, map, plan, { owners }) {
    const tones = roleTones(plan, map, "reserved", "taken");
    for (const [namespace, cpus] of Object.entries(node.owners)) {
      if (owners?.has(namespace)) fill(tones, cpus, `owner-${owners.get(namespace)}`);
    }
    return tones;
  },

  load(node, _, plan, { load }) {
    if (load === null || isUnheard(node)) return plain(plan, "unknown");
    if (typeof load === "number")
      return new Uint8Array(plan.size).fill(FIRST_LOAD + Math.min(9, Math.floor(load / 10)));
    const tones = plain(plan, "unknown");
    for (let cpu = 0; cpu < load.length; cpu++) {
      const level = load.charCodeAt(cpu) - 48;
      if (level >= 0) tones[cpu] = FIRST_LOAD + level;
    }
    return tones;
  },

  free({ capacity }, map, plan) {
    const tones = plain(plan, map.exclusive === null || capacity?.free_cpus === null ? "unknown" : "shared");
    fill(tones, capacity?.free_cpus ?? "", "free-thread");
    const [thread, core] = [tone("free-thread"), tone("free-core")];
    for (const cpus of plan.cores) {
      if (cpus.every((cpu) => tones[cpu] === thread)) for (const cpu of cpus) tones[cpu] = core;
    }
    return tones;
  },

  findings: (node, _, plan) => withFaults(plain(plan, node.severity ? `${node.severity}-soft` : "shared"), node, true),
};

/** The worst finding wins. */
function withFaults(tones: Uint8Array, { findings }: FleetNode, withNotes: boolean): Uint8Array {
  for (const finding of worstFirst(findings).reverse()) {
    if (isOpen(finding) && (withNotes || !isNote(finding))) fill(tones, markedCpus(finding), FAULTS[finding.severity]);
  }
  return tones;
}

function plain({ size }: Plan, name: string): Uint8Array {
  return new Uint8Array(size).fill(tone(name));
}

function fill(tones: Uint8Array, cpus: CpuSet | null, name: string): void {
  const index = tone(name);
  for (const [first, last] of ranges(cpus ?? "")) tones.fill(index, first, last + 1);
}
