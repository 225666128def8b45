import type { Accepted, TrackedFinding } from "../api/types";
import { Age } from "../live/Age";
import { Moment } from "../time/Moment";
import { Command } from "../ui/Command";
import { CodeLink } from "./CodeLink";
import { isNote } from "./findings";
import { Prose } from "./Prose";

/** What follows a finding's title. An accepted one keeps its sentence, and drops the call to act. */
export function FindingBody({ finding, node }: { finding: TrackedFinding; node: string }) {
  return (
    <>
      <p class="meta">
        {isNote(finding) ? "note" : finding.severity} · <CodeLink code={finding.code} /> · for{" "}
        <Age since={Date.parse(finding.since)} />
      </p>
      <p>
        <Prose text={finding.message} subjects={finding.subjects} node={node} />
      </p>
      {finding.acceptance ? (
        <AcceptedNote acceptance={finding.acceptance} />
      ) : (
        <>
          <p class="remedy">
            <b>What to do.</b> {finding.remedy}
          </p>
          {finding.confirm && <Command label="Confirm with" text={finding.confirm} />}
        </>
      )}
    </>
  );
}

export function AcceptedNote({ acceptance: { accepted_by, expires_at, reason } }: { acceptance: Accepted }) {
  return (
    <p class="accepted-note">
      <b>Accepted</b> by {accepted_by} until <Moment at={Date.parse(expires_at)} />: <q>{reason}</q>
    </p>
  );
}
