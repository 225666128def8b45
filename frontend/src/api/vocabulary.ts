/** The schema's lists of names, for forms. As records, they stop compiling when the schema gains or loses a name. */
import type { components } from "./schema";

type RuleForm = components["schemas"]["RuleForm"];

export const FINDING_CODES = Object.keys({
  "admission-loop": true,
  "affinity-drift": true,
  "affinity-inherited": true,
  "baseline-lost": true,
  "claim-invalid": true,
  "cmk-lock-stuck": true,
  "core-split": true,
  "cpuset-drift": true,
  "exclusive-overlap": true,
  "granted-cpu-offline": true,
  "host-task-on-exclusive": true,
  "init-stranded": true,
  "irq-on-exclusive": true,
  "isolation-mismatch": true,
  "manager-conflict": true,
  "manager-misconfigured": true,
  "node-silent": true,
  "numa-misaligned": true,
  "pin-missing": true,
  "pinned-throttled": true,
  "pool-exhausted": true,
  "pool-fragmented": true,
  "profile-drift": true,
  "profile-invalid": true,
  "reload-unsafe": true,
  "resize-stuck": true,
  "restart-unsafe": true,
  "shared-pool-empty": true,
  "shared-pool-saturated": true,
  "source-unreadable": true,
  "stale-assignment": true,
} satisfies Record<NonNullable<RuleForm["codes"]>[number], true>);

export const MANAGERS = Object.keys({
  kubelet: true,
  openshift: true,
  dra: true,
  nri: true,
  koordinator: true,
  cmk: true,
} satisfies Record<NonNullable<RuleForm["manager"]>, true>);
