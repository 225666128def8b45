import { Failure } from "../api/Failure";
import type { Found } from "../api/search";
import type { Answer } from "../api/useAnswer";
import { useRights } from "../session/rights";
import { Moment } from "../time/Moment";
import { countOf } from "./options";
import type { Typed } from "./typed";

/** What the list cannot say: what to type, that an answer is awaited, and that there is none. */
export function SearchNote({ typed, answer }: { typed: Typed; answer: Answer<Found> }) {
  const { words, cpu, at } = typed;
  const { seeAll } = useRights();
  if (!words) return <Hints />;
  if (answer.error) return <Failure what="the results" error={answer.error} retry={answer.retry} />;
  if (answer.loading && !(answer.value && countOf(answer.value))) return <p>Searching…</p>;
  if (answer.value && countOf(answer.value) === 0) {
    return (
      <p>
        No node, pod, namespace or finding {!seeAll && "that you may see "}matches “{words}”.
      </p>
    );
  }
  if (cpu === null && at === null) return null;
  return (
    <p>
      Opens {cpu !== null && `CPU ${cpu} of the node `}
      {at !== null && (
        <>
          at <Moment at={at} />
        </>
      )}
    </p>
  );
}

function Hints() {
  return (
    <dl>
      <dt>A pod</dt>
      <dd>Where is it pinned, why is it not, and who shares its cores?</dd>
      <dt>A node</dt>
      <dd>
        Then click a CPU to see who had it. Or add <code>cpu 12 03:14</code>
      </dd>
      <dt>Also</dt>
      <dd>
        A namespace, a finding, or <code>label=value</code>
      </dd>
    </dl>
  );
}
