import type { Unchecked } from "../../api/types";
import { plural } from "../../ui/format";

export function NotChecked({ unchecked }: { unchecked: Unchecked[] }) {
  if (unchecked.length === 0) return null;
  // One missing input usually stops several rules, so each reason is given once.
  const reasons = [...new Set(unchecked.map(({ reason }) => reason))];
  return (
    <section class="card" aria-label="Could not be checked">
      <h2>Could not be checked</h2>
      <ul class="plain-list">
        {reasons.map((reason) => (
          <Reason key={reason} reason={reason} rules={unchecked.filter((rule) => rule.reason === reason)} />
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
      <small class="muted">{rules.map(({ code }) => code).join(", ")}</small>
      {subjects.length > 0 && (
        <details class="muted">
          <summary>for {plural(subjects.length, "container")}</summary>
          {subjects.join(", ")}
        </details>
      )}
    </li>
  );
}
