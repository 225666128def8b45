import type { TrackedFinding } from "../../api/types";
import { isNote, isOpen, isPending, worstFirst } from "../../findings/findings";
import { MarkIcon } from "../../findings/MarkIcon";
import { Prose } from "../../findings/Prose";
import { Age } from "../../live/Age";
import { Command } from "../../ui/Command";
import { formatDuration, plural } from "../../ui/format";
import type { Focus } from "../focus";
import { focusHandlers, isSame, type Point } from "../useFocus";

interface Props {
  findings: TrackedFinding[];
  /** Whether some rule lacked its input, which makes "no findings" a weaker claim. */
  incomplete: boolean;
  selected: Focus | null;
  point: Point;
}

export function Findings({ findings, incomplete, selected, point }: Props) {
  const listed = worstFirst(findings.filter(isOpen));
  const open = listed.filter((finding) => !isNote(finding));
  const notes = listed.length - open.length;
  const pending = findings.filter(isPending);
  return (
    <section class="card" aria-label="Findings">
      <h2>
        Findings {open.length > 0 && <span class="muted">· {open.length} open</span>}{" "}
        {notes > 0 && <span class="muted">· {plural(notes, "note")}</span>}
      </h2>
      <ul class="findings">
        {open.length === 0 &&
          (incomplete ? (
            <li>{notes ? "No alarms" : "None open"} among what could be checked.</li>
          ) : (
            <li class="all-clear">{notes ? "No alarms." : "No open findings."}</li>
          ))}
        {listed.map((finding) => (
          <OpenFinding
            key={finding.id}
            finding={finding}
            selected={isSame(selected, "finding", finding.id)}
            point={point}
          />
        ))}
        {pending.length > 0 && <Settling findings={pending} />}
      </ul>
    </section>
  );
}

function OpenFinding({ finding, selected, point }: { finding: TrackedFinding; selected: boolean; point: Point }) {
  const { onClick, ...pointing } = focusHandlers({ kind: "finding", id: finding.id }, selected, point);
  return (
    <li class="finding" data-mark={finding.severity} data-code={finding.code} {...pointing}>
      <h3>
        <MarkIcon mark={finding.severity} />
        <button type="button" aria-pressed={selected} onClick={onClick}>
          {finding.title}
        </button>
      </h3>
      <p class="meta">
        {isNote(finding) ? "note" : finding.severity} · {finding.code} · for <Age since={Date.parse(finding.since)} />
      </p>
      <p>
        <Prose text={finding.message} />
      </p>
      <p class="remedy">
        <b>What to do.</b> {finding.remedy}
      </p>
      {finding.confirm && <Command label="Confirm with" text={finding.confirm} />}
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
