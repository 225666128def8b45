import { useMemo } from "preact/hooks";

import { Failure } from "../../api/Failure";
import { listFindings } from "../../api/history";
import { useAnswer } from "../../api/useAnswer";
import { CodeLink } from "../../findings/CodeLink";
import { MarkIcon } from "../../findings/MarkIcon";
import { Prose } from "../../findings/Prose";
import { Moment } from "../../time/Moment";
import { rfc3339 } from "../../time/moments";
import { alarmsOf } from "../timeline/periods";
import { findingChanges } from "./difference";

interface Props {
  name: string;
  from: number;
  /** Null for the present. */
  to: number | null;
  revision: string;
}

/** Asks history, since a finding that came and went between two moments is in neither of their documents. */
export function FindingChanges({ name, from, to, revision }: Props) {
  const ask = useMemo(
    () => async (signal: AbortSignal) => {
      const query = { node: name, from: rfc3339(from), to: to === null ? undefined : rfc3339(to + 1) };
      const { items, complete } = await listFindings(query, signal);
      return { changes: findingChanges(alarmsOf(items, []), from, to ?? Infinity), complete };
    },
    [name, from, to],
  );
  const { value, loading, error, retry } = useAnswer(ask, to === null ? revision : "");
  if (error) return <Failure what="the findings" error={error} retry={retry} />;
  return (
    <section class="card" aria-label="Findings in between" aria-busy={loading}>
      <h2>Findings in between</h2>
      <ul class="findings">
        {value?.changes.length === 0 && <li class="muted">None opened or resolved.</li>}
        {value?.changes.map(({ finding, opened, resolved, ...period }) => (
          <li key={finding.id} class="finding" data-mark={resolved ? "info" : finding.severity}>
            <h3>
              {!resolved && <MarkIcon mark={finding.severity} />}
              {opened && resolved ? "Opened and resolved" : opened ? "Opened" : "Resolved"}: {finding.title}
            </h3>
            <p class="meta">
              {finding.severity} · <CodeLink code={finding.code} /> · <Moment at={opened ? period.from : period.to} />
            </p>
            <p>
              <Prose text={finding.message} subjects={finding.subjects} node={finding.node} />
            </p>
          </li>
        ))}
        {value?.complete === false && <li class="muted">There are more. Compare moments that are closer together.</li>}
      </ul>
    </section>
  );
}
