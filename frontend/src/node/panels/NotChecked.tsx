import type { Unchecked } from "../../api/types";
import { CodeLinks } from "../../findings/CodeLink";
import { Prose } from "../../findings/Prose";
import { plural } from "../../ui/format";
import { groupBy } from "../../ui/groupBy";

export function NotChecked({ unchecked }: { unchecked: Unchecked[] }) {
  if (unchecked.length === 0) return null;
  // One missing input usually stops several rules, so each reason is given once.
  const reasons = groupBy(unchecked, ({ reason }) => reason);
  return (
    <section class="card" aria-label="Could not be checked">
      <h2>Could not be checked</h2>
      <ul class="plain-list">
        {reasons.map(([reason, rules]) => (
          <Reason key={reason} reason={reason} rules={rules} />
        ))}
      </ul>
    </section>
  );
}

function Reason({ reason, rules }: { reason: string; rules: Unchecked[] }) {
  const subjects = [...new Set(rules.flatMap((rule) => rule.subjects))];
  return (
    <li>
      <p class="reason">{reason}</p>
      <small class="muted">
        <CodeLinks codes={[...new Set(rules.map(({ code }) => code))]} />
      </small>
      {subjects.length > 0 && (
        <details class="muted">
          <summary>for {plural(subjects.length, "container")}</summary>
          <Prose text={subjects.join(", ")} subjects={subjects} />
        </details>
      )}
    </li>
  );
}
