/** A rule as the API has it, as the editor holds it, and in words. */
import type { Rule } from "../api/alerting";
import { Refusal } from "../api/http";
import { plural } from "../ui/format";
import { readDuration, writeDuration } from "./durations";

export type RuleDraft = ReturnType<typeof draftOf>;

/** It has a value for the fields of every condition, so that trying another one loses nothing. */
export function draftOf(rule: Rule | undefined) {
  const measure: "count" | "share" = rule?.below_percent == null ? "count" : "share";
  const least: NonNullable<Rule["min_severity"]> | "" = rule ? (rule.min_severity ?? "") : "warning";
  return {
    name: rule?.name ?? "",
    enabled: rule?.enabled ?? true,
    receivers: rule?.receivers ?? [],
    condition: rule?.condition ?? "finding",
    codes: rule?.codes ?? [],
    min_severity: least,
    measure,
    below: String(rule?.below ?? 4),
    below_percent: String(rule?.below_percent ?? 10),
    pods: String(rule?.pods ?? 1),
    size: String(rule?.size ?? 4),
    within_seconds: writeDuration(rule?.within_seconds ?? 3 * 86400),
    per: rule?.per ?? "node",
    group_by: rule?.group_by ?? "",
    severity: rule?.severity ?? "warning",
    selector: rule?.selector ?? "",
    manager: rule?.manager ?? "",
    pool: rule?.pool ?? "",
    namespace: rule?.namespace ?? "",
    for_seconds: writeDuration(rule?.for_seconds ?? 0),
    repeat_seconds: writeDuration(rule?.repeat_seconds ?? 4 * 3600),
  };
}

/** What a draft watches for. The fields of other conditions are null, which clears them in a saved rule. */
export function conditionOf(draft: RuleDraft) {
  const { condition, measure, per } = draft;
  const [isFinding, isFree, isRoom] = [condition === "finding", condition === "free_cpus", condition === "room"];
  const number = (field: "below" | "below_percent" | "pods" | "size") => readNumber(field, draft[field]);
  return {
    condition,
    codes: isFinding && draft.codes.length > 0 ? draft.codes : null,
    min_severity: isFinding ? draft.min_severity || (draft.codes.length > 0 ? null : "info") : null,
    below: isFree && measure === "count" ? number("below") : null,
    below_percent: isFree && measure === "share" ? number("below_percent") : null,
    pods: isRoom ? number("pods") : null,
    size: isRoom ? number("size") : null,
    within_seconds: condition === "exhaustion" ? readDuration("within_seconds", draft.within_seconds) : null,
    per: isFinding ? null : per,
    group_by: !isFinding && per === "group" ? draft.group_by.trim() || null : null,
    severity: isFinding ? null : draft.severity,
    selector: draft.selector.trim() || null,
    manager: draft.manager || null,
    pool: draft.pool.trim() || null,
    namespace: draft.namespace.trim() || null,
  };
}

export function fieldsOf(draft: RuleDraft) {
  const { name, enabled, receivers } = draft;
  return {
    ...conditionOf(draft),
    name,
    enabled,
    receivers,
    for_seconds: readDuration("for_seconds", draft.for_seconds),
    repeat_seconds: readDuration("repeat_seconds", draft.repeat_seconds),
  };
}

function readNumber(field: string, typed: string): number {
  const text = field === "below_percent" ? typed.replace(/%\s*$/, "") : typed;
  if (!/^\s*\d+(\.\d+)?\s*$/.test(text)) throw new Refusal(400, { [field]: "Give a number, such as 4." });
  return Number(text);
}

export function describeCondition(rule: Rule): string {
  const { codes, min_severity, below, below_percent, per, group_by } = rule;
  const group = group_by ? `over the nodes of each ${group_by}` : "over all nodes together";
  const where = per === "group" ? group : per === "pool" ? "in a pool" : "on a node";
  switch (rule.condition) {
    case "finding": {
      const least =
        min_severity === "warning" ? "warning or critical " : min_severity === "critical" ? "critical " : "";
      return `A ${least}finding is open${codes?.length ? `: ${codes.join(", ")}` : ""}`;
    }
    case "free_cpus":
      return `Fewer than ${below ?? `${below_percent ?? 0}% of the`} exclusive CPUs are free ${where}`;
    case "room":
      return `No room for ${plural(rule.pods ?? 1, "more pod")} of ${plural(rule.size ?? 1, "CPU")} ${where}`;
    case "exhaustion":
      return `Exclusive CPUs would run out within ${writeDuration(rule.within_seconds ?? 0)} ${where}`;
  }
}

/** Its scope and its timing. */
export function describeTerms({ selector, manager, pool, namespace, severity, for_seconds, repeat_seconds }: Rule) {
  return [
    severity,
    selector && `nodes with ${selector}`,
    manager && `manager ${manager}`,
    pool && `pool ${pool}`,
    namespace && `namespace ${namespace}`,
    for_seconds ? `after ${writeDuration(for_seconds)}` : "at once",
    repeat_seconds ? `repeats every ${writeDuration(repeat_seconds)}` : "never repeats",
  ]
    .filter(Boolean)
    .join(" · ");
}
