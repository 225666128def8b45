import { useCallback } from "preact/hooks";

import { endSilence, listSilences, type Silence } from "../api/alerting";
import { Listed } from "../api/Listed";
import { usePolled } from "../api/useAnswerAt";
import { Action } from "../forms/Action";
import { EditButton, Editing } from "../forms/editing";
import { useRights } from "../session/rights";
import { When } from "../time/Moment";
import { formatNumber } from "../ui/format";
import { ParamSwitch, useChoice } from "../ui/ParamChoice";
import { Records } from "../ui/Records";
import { AlertingSection } from "./AlertingSection";
import { SilenceForm } from "./SilenceForms";
import { REFRESH_MS, useRenewal } from "./status";

const SHOWN = ["current", "ended"] as const;

export function SilencesScreen() {
  const isEnded = useChoice("show", SHOWN) === "ended";
  const ask = useCallback(
    (signal: AbortSignal) => listSilences({ state: isEnded ? ["ended"] : ["active", "scheduled"] }, signal),
    [isEnded],
  );
  const answer = usePolled(ask, REFRESH_MS);
  const onChange = useRenewal(answer);
  const { operate } = useRights();
  return (
    <AlertingSection aside={operate && <EditButton id="new">New silence</EditButton>}>
      {operate && (
        <Editing items={[]} onChange={onChange}>
          {(props) => <SilenceForm {...props} />}
        </Editing>
      )}
      <div class="filters">
        <ParamSwitch name="show" label="Show" choices={SHOWN} />
      </div>
      <Listed what="the silences" answer={answer}>
        {({ items, complete }) => (
          <>
            <Records
              label="Silences"
              items={items}
              empty={
                isEnded
                  ? "No silence has ended yet."
                  : "Nothing is silenced. An operator can silence an alert on its card, or here ahead of planned work."
              }
              columns={{
                Covers: (silence) => <Coverage silence={silence} />,
                Comment: ({ comment }) => <span class="typed">{comment}</span>,
                By: ({ created_by }) => created_by,
                From: ({ starts_at, state }) => (
                  <>
                    <When at={starts_at} />
                    {state === "scheduled" && <small>not yet in force</small>}
                  </>
                ),
                Until: ({ expires_at, ended_by }) => (
                  <>
                    <When at={expires_at} />
                    {ended_by && <small>ended by {ended_by}</small>}
                  </>
                ),
                "": ({ id, state }) =>
                  operate &&
                  state !== "ended" && (
                    <Action send={() => endSilence(id)} onDone={onChange} confirm="Notify again?">
                      End
                    </Action>
                  ),
              }}
            />
            {!complete && <p class="muted">These are the newest {formatNumber(items.length)}.</p>}
          </>
        )}
      </Listed>
    </AlertingSection>
  );
}

function Coverage({ silence: { matchers, selector } }: { silence: Silence }) {
  return (
    <ul class="matchers">
      {Object.entries(matchers).map(([name, value]) => (
        <li key={name}>
          <span class="muted">{name}=</span>
          {value}
        </li>
      ))}
      {selector && (
        <li>
          <span class="muted">nodes with </span>
          {selector}
        </li>
      )}
    </ul>
  );
}
