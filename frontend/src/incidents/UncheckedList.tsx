import type { UncheckedRules } from "../api/types";
import { CodeLinks } from "../findings/CodeLink";
import { NodeLinks } from "../fleet/NodeLinks";
import { plural } from "../ui/format";
import { groupBy } from "../ui/groupBy";

const CODES_SHOWN = 4;

/** Across nodes, each reason once. */
export function UncheckedList({ gaps }: { gaps: UncheckedRules[] }) {
  const reasons = groupBy(gaps, ({ reason }) => reason).sort(([, a], [, b]) => b.length - a.length);
  return (
    <section class="card" aria-label="Could not be checked">
      <h2>Could not be checked</h2>
      {reasons.length === 0 && <p class="muted">Nothing: no rule lacks its input.</p>}
      <ul class="unchecked-list">
        {reasons.map(([reason, same]) => {
          const codes = [...new Set(same.flatMap(({ codes }) => codes))];
          const nodes = groupBy(same, ({ node }) => node).map(([, [first]]) => first);
          return (
            <li key={reason}>
              <p class="reason">
                {reason} <span class="muted unbroken">· {plural(nodes.length, "node")}</span>
              </p>
              {codes.length > CODES_SHOWN ? (
                <details class="meta">
                  <summary>{plural(codes.length, "rule")}</summary>
                  <CodeLinks codes={codes} />
                </details>
              ) : (
                <p class="meta">
                  <CodeLinks codes={codes} />
                </p>
              )}
              <NodeLinks nodes={nodes} most={3} />
            </li>
          );
        })}
      </ul>
    </section>
  );
}
