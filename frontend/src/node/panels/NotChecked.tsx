import type { Unchecked } from "../../api/types";
import { plural } from "../../ui/format";

export function NotChecked({ unchecked }: { unchecked: Unchecked[] }) {
  if (unchecked.length === 0) return null;
  return (
    <section class="card" aria-label="Could not be checked">
      <h2>Could not be checked</h2>
      <ul class="plain-list">
        {unchecked.map(({ code, reason, subjects }) => (
          <li key={`${code} ${reason}`}>
            <code>{code}</code> <span class="muted">{reason}</span>
            {subjects.length > 0 && (
              <details class="muted">
                <summary>for {plural(subjects.length, "container")}</summary>
                {subjects.join(", ")}
              </details>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
