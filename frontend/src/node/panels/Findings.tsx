import type { TrackedFinding } from "../../api/types";
import { AllClear } from "../../findings/AllClear";
import { FindingBody } from "../../findings/FindingBody";
import { isAccepted, isNote, isOpen, isPending, worstFirst } from "../../findings/findings";
import { MarkIcon } from "../../findings/MarkIcon";
import { Link } from "../../routing/Link";
import { findingsUrl } from "../../routing/routes";
import { useRights } from "../../session/rights";
import { formatDuration, plural } from "../../ui/format";
import type { Focus } from "../focus";
import { focusHandlers, isSame, type Point } from "../useFocus";

interface Props {
  node: string;
  findings: TrackedFinding[];
  /** Whether some rule lacked its input, which makes "no findings" a weaker claim. */
  incomplete: boolean;
  /** Given where a map lights up for a finding. */
  selected?: Focus | null;
  point?: Point;
}

export function Findings({ node, findings, incomplete, selected = null, point }: Props) {
  const listed = worstFirst(findings.filter(isOpen));
  const open = listed.filter((finding) => !isNote(finding));
  const notes = listed.length - open.length;
  const accepted = findings.filter(isAccepted);
  const isQuiet = notes + accepted.length > 0;
  const pending = findings.filter(isPending);
  const { operate } = useRights();
  return (
    <section class="card" aria-label="Findings">
      <h2>
        Findings {open.length > 0 && <span class="muted">· {open.length} open</span>}{" "}
        {notes > 0 && <span class="muted">· {plural(notes, "note")}</span>}{" "}
        {accepted.length > 0 && <span class="muted">· {accepted.length} accepted</span>}
      </h2>
      <ul class="findings">
        {open.length === 0 &&
          (incomplete ? (
            <li>{isQuiet ? "No alarms" : "None open"} among what could be checked.</li>
          ) : (
            <li>
              <AllClear isQuiet={isQuiet} />
            </li>
          ))}
        {[...listed, ...accepted].map((finding) => (
          <OpenFinding
            key={finding.id}
            node={node}
            finding={finding}
            selected={isSame(selected, "finding", finding.id)}
            point={point}
          />
        ))}
        {pending.length > 0 && <Settling findings={pending} />}
      </ul>
      {listed.length + accepted.length > 0 && (
        <Link class="to-incidents" href={findingsUrl({ node })}>
          {operate ? "See causes, or accept" : "See causes"}
        </Link>
      )}
    </section>
  );
}

interface OpenProps {
  node: string;
  finding: TrackedFinding;
  selected: boolean;
  point: Point | undefined;
}

function OpenFinding({ node, finding, selected, point }: OpenProps) {
  const { onClick, ...pointing } = point
    ? focusHandlers({ kind: "finding", id: finding.id }, selected, point)
    : { onClick: undefined };
  const mark = finding.acceptance ? "accepted" : finding.severity;
  return (
    <li class="finding" data-mark={mark} data-code={finding.code} {...pointing}>
      <h3>
        <MarkIcon mark={mark} />
        {onClick ? (
          <button type="button" aria-pressed={selected} onClick={onClick}>
            {finding.title}
          </button>
        ) : (
          finding.title
        )}
      </h3>
      <FindingBody finding={finding} node={node} />
    </li>
  );
}

/** One quiet entry for them all: a pod's start briefly puts every shared container here. */
function Settling({ findings }: { findings: TrackedFinding[] }) {
  return (
    <li class="finding" data-mark="settling">
      <details>
        <summary>{plural(findings.length, "change")} settling</summary>
        <ul class="plain-list">
          {findings.map((finding) => (
            <li key={finding.id}>
              {finding.message}
              {finding.settle_seconds ? ` It opens if it lasts ${formatDuration(finding.settle_seconds)}.` : ""}
            </li>
          ))}
        </ul>
      </details>
      <p class="meta">Usually harmless, as when a pod has just started. It becomes a finding only if it lasts.</p>
    </li>
  );
}
