import { listReceivers, type Rule, saveRule } from "../api/alerting";
import { Failure } from "../api/Failure";
import { useAnswer } from "../api/useAnswer";
import { FINDING_CODES, MANAGERS } from "../api/vocabulary";
import type { EditorProps } from "../forms/editing";
import { ChecksField, ChoiceField, SwitchField, TextField } from "../forms/fields";
import { Form } from "../forms/Form";
import { type Bind, type Bound, useDraft } from "../forms/useDraft";
import { RulePreviewCard } from "./RulePreviewCard";
import { draftOf, fieldsOf, type RuleDraft } from "./rules";

const CONDITIONS: Record<Rule["condition"], string> = {
  finding: "a finding is open",
  free_cpus: "few exclusive CPUs are free",
  room: "there is no room for more pods",
  exhaustion: "exclusive CPUs will run out",
};
const LEAST = { "": "any", info: "info or worse", warning: "warning or worse", critical: "critical" };
const SEVERITIES = { info: "info", warning: "warning", critical: "critical" };
const MEASURES = { count: "a number of CPUs", share: "a share of them" };
const PER = { node: "each node", pool: "each pool of each node", group: "the sum over a group of nodes" };
const MANAGER_CHOICES = { "": "any", ...Object.fromEntries(MANAGERS.map((name) => [name, name])) };

export function RuleEditor({ item, ...closing }: EditorProps<Rule>) {
  const [draft, bind] = useDraft(draftOf(item));
  const title = item ? `Edit ${item.name}` : "New rule";
  const send = async () => saveRule(item?.id, fieldsOf(draft));
  return (
    <div class="page">
      <Form class="card" label={title} action={item ? "Save" : "Create rule"} send={send} {...closing}>
        <h2>{title}</h2>
        <TextField {...bind("name")} label="Name" required />
        <ChoiceField {...bind("condition")} label="Fires when" choices={CONDITIONS} />
        {draft.condition === "finding" ? (
          <FindingFields isNew={!item} bind={bind} />
        ) : (
          <CapacityFields draft={draft} bind={bind} />
        )}
        <h3>Where</h3>
        <TextField {...bind("selector")} label="Node labels" placeholder="any, or such as pool=ran" />
        <ChoiceField {...bind("manager")} label="Manager" choices={MANAGER_CHOICES} />
        <TextField {...bind("pool")} label="Pool" placeholder="any" />
        <TextField {...bind("namespace")} label="Namespace" placeholder="any" />
        <h3>Notifying</h3>
        <TextField {...bind("for_seconds")} label="Once it has lasted" hint="Such as 5m. With 0s, at once." required />
        <TextField
          {...bind("repeat_seconds")}
          label="Repeat every"
          hint="Until acknowledged. With 0s, never."
          required
        />
        <ReceiversField {...bind("receivers")} />
        <SwitchField {...bind("enabled")} label="Turned on" />
      </Form>
      <RulePreviewCard draft={draft} />
    </div>
  );
}

function FindingFields({ isNew, bind }: { isNew: boolean; bind: Bind<RuleDraft> }) {
  const [least, codes] = [bind("min_severity"), bind("codes")];
  function choose(chosen: string[]) {
    // The severity that a new rule starts with would keep the code of a note from ever firing.
    if (isNew && codes.value.length === 0 && least.value === "warning") least.onChange("");
    codes.onChange(chosen);
  }
  return (
    <>
      <ChoiceField {...least} label="Severity" choices={LEAST} />
      <ChecksField
        {...codes}
        onChange={choose}
        label="Codes"
        choices={FINDING_CODES}
        hint="With none chosen, any code."
      />
    </>
  );
}

function CapacityFields({ draft: { condition, measure, per }, bind }: { draft: RuleDraft; bind: Bind<RuleDraft> }) {
  return (
    <>
      <ChoiceField {...bind("severity")} label="Severity" choices={SEVERITIES} />
      {condition === "free_cpus" && (
        <>
          <ChoiceField {...bind("measure")} label="The limit is" choices={MEASURES} />
          {measure === "count" ? (
            <TextField {...bind("below")} label="Free CPUs below" inputMode="numeric" required />
          ) : (
            <TextField {...bind("below_percent")} label="Free share below, in %" inputMode="decimal" required />
          )}
        </>
      )}
      {condition === "room" && (
        <>
          <TextField {...bind("pods")} label="Pods that must still fit" inputMode="numeric" required />
          <TextField {...bind("size")} label="Exclusive CPUs of each" inputMode="numeric" required />
        </>
      )}
      {condition === "exhaustion" && (
        <TextField
          {...bind("within_seconds")}
          label="Within"
          hint="Such as 12h or 3d, at the present trend."
          required
        />
      )}
      <ChoiceField {...bind("per")} label="Judge" choices={PER} />
      {per === "group" && <TextField {...bind("group_by")} label="Group by the label" placeholder="none: one group" />}
    </>
  );
}

function ReceiversField(bound: Bound<string[]>) {
  const { value: receivers, error, retry } = useAnswer(listReceivers);
  const defaults = receivers?.filter((one) => one.default && one.enabled).map(({ name }) => name);
  const hint =
    receivers?.length === 0
      ? "There are none yet, so nobody would hear. An admin can add one."
      : defaults && `With none chosen, the default ones: ${defaults.join(", ") || "there are none, so nobody"}.`;
  return (
    <>
      <ChecksField {...bound} label="Receivers" choices={receivers?.map(({ name }) => name) ?? []} hint={hint} />
      {error && <Failure what="the receivers" error={error} retry={retry} />}
    </>
  );
}
