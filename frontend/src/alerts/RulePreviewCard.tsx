import { useCallback, useEffect, useState } from "preact/hooks";

import { previewRule, type RulePreview } from "../api/alerting";
import { Failure } from "../api/Failure";
import { messagesIn, Refusal } from "../api/http";
import { usePolled } from "../api/useAnswerAt";
import { MarkIcon } from "../findings/MarkIcon";
import { Prose } from "../findings/Prose";
import { formatNumber, plural } from "../ui/format";
import { Some } from "../ui/Some";
import { Place } from "./Place";
import { conditionOf, type RuleDraft } from "./rules";

const REFRESH_MS = 30_000;
// A preview reads the whole fleet, so it waits for a pause in the typing.
const PAUSE_MS = 400;

export function RulePreviewCard({ draft }: { draft: RuleDraft }) {
  const { question, mistake } = questionOf(draft);
  const [asked, setAsked] = useState(question);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(question), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [question]);
  const ask = useCallback((signal: AbortSignal) => previewRule(JSON.parse(asked) as object, signal), [asked]);
  const { value, loading, error, retry } = usePolled(asked ? ask : null, REFRESH_MS);
  const refusal = mistake ?? (error instanceof Refusal && error.status === 400 ? error : null);
  return (
    <aside class="card rule-preview" aria-label="What would fire now">
      <h2>What would fire now</h2>
      <div aria-busy={!mistake && (loading || asked !== question)}>
        {refusal ? (
          <p class="muted">The rule is not complete. {messagesIn(refusal.body).join(" ")}</p>
        ) : error ? (
          <Failure what="the preview" error={error} retry={retry} />
        ) : value ? (
          <Outcome preview={value.data} />
        ) : (
          <p class="muted">Asking…</p>
        )}
      </div>
    </aside>
  );
}

/** As text, so that a change of the name or the receivers is no new question. */
function questionOf(draft: RuleDraft): { question: string; mistake?: Refusal } {
  try {
    return { question: JSON.stringify(conditionOf(draft)) };
  } catch (error) {
    if (error instanceof Refusal) return { question: "", mistake: error };
    throw error;
  }
}

function Outcome({ preview: { total, nodes, unknown, alerts } }: { preview: RulePreview }) {
  if (nodes === 0 && total === 0) {
    return (
      <p class="notice warning">
        No node is in this rule’s scope, so it could not fire. Check the labels and the manager.
      </p>
    );
  }
  return (
    <>
      <p role="status">
        <strong>{total ? plural(total, "alert") : "Nothing"}</strong>, with {plural(nodes, "node")} in scope.
        {unknown > 0 && ` ${formatNumber(unknown)} could not be judged, for lack of data.`}
      </p>
      {total > 0 && (
        <Some items={alerts} most={6}>
          {(alert) => (
            <>
              <MarkIcon mark={alert.severity} /> <Place alert={alert} target="_blank" />
              <p class="muted">
                <Prose text={alert.message} />
              </p>
            </>
          )}
        </Some>
      )}
      {total > alerts.length && <p class="muted">Only the first {formatNumber(alerts.length)} are listed.</p>}
    </>
  );
}
