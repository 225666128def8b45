import { deleteRule, listRules, type Rule, saveRule } from "../api/alerting";
import { Listed } from "../api/Listed";
import { usePolled } from "../api/useAnswerAt";
import { Action } from "../forms/Action";
import { EditButton, Editing } from "../forms/editing";
import { Link } from "../routing/Link";
import { withParams } from "../routing/routes";
import { useRights } from "../session/rights";
import { formatNumber } from "../ui/format";
import { Records } from "../ui/Records";
import { AlertingSection } from "./AlertingSection";
import { RuleEditor } from "./RuleEditor";
import { describeCondition, describeTerms } from "./rules";
import { FROM_FILE, SettingName } from "./SettingName";
import { REFRESH_MS, useRenewal } from "./status";

export function RulesScreen() {
  const answer = usePolled(listRules, REFRESH_MS);
  const onChange = useRenewal(answer);
  const { operate } = useRights();
  return (
    <AlertingSection aside={operate && <EditButton id="new">New rule</EditButton>}>
      <Listed what="the rules" answer={answer}>
        {(rules) => (
          <>
            {operate && (
              <Editing items={rules.filter(({ read_only }) => !read_only)} onChange={onChange}>
                {(props) => <RuleEditor {...props} />}
              </Editing>
            )}
            <Records
              label="Rules"
              items={rules}
              empty="There are no rules, so no alert will ever fire. An operator can add one."
              columns={{
                Rule: (rule) => <SettingName setting={rule} />,
                "Fires when": (rule) => (
                  <>
                    {describeCondition(rule)}
                    <small>{describeTerms(rule)}</small>
                    {rule.problem && <p class="field-error">Not evaluated: {rule.problem}</p>}
                  </>
                ),
                Notifies: ({ notifies, enabled }) =>
                  notifies.join(", ") || <span class={enabled ? "badge warning" : "muted"}>nobody</span>,
                Firing: ({ name, firing }) =>
                  firing ? <Link href={withParams("alerts", { rule: name })}>{formatNumber(firing)}</Link> : "0",
                "": (rule) => (rule.read_only ? FROM_FILE : operate && <RuleActions rule={rule} onDone={onChange} />),
              }}
            />
          </>
        )}
      </Listed>
    </AlertingSection>
  );
}

function RuleActions({ rule: { id, enabled }, onDone }: { rule: Rule; onDone: () => void }) {
  return (
    <>
      <EditButton id={id}>Edit</EditButton>
      <Action send={() => saveRule(id, { enabled: !enabled })} onDone={onDone}>
        {enabled ? "Turn off" : "Turn on"}
      </Action>
      <Action send={() => deleteRule(id)} onDone={onDone} confirm="Its alerts end with it.">
        Delete
      </Action>
    </>
  );
}
