import { useState } from "preact/hooks";

import { dashboardTime } from "../live/clock";
import { formatField, parseMoment, zoneOf } from "./moments";

const FORMS = "Type 03:14, 2026-01-05 03:14, 03:14 UTC or -2h, then Enter.";

interface Props {
  label: string;
  value: number | null;
  onChange: (moment: number) => void;
}

export function TimeField({ label, value, onChange }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  const [problem, setProblem] = useState<string | null>(null);

  function edit(text: string | null) {
    setTyped(text);
    setProblem(null);
  }

  function submit(event: Event) {
    event.preventDefault();
    if (typed === null) return;
    const now = dashboardTime();
    const moment = parseMoment(typed, now);
    if (moment === null) setProblem(`That is not a time. ${FORMS}`);
    else if (moment > now) setProblem("That is still to come. Type a time in the past.");
    else {
      edit(null);
      onChange(moment);
    }
  }

  return (
    <form class="time-field" onSubmit={submit}>
      <input
        aria-label={label}
        aria-invalid={problem !== null}
        placeholder={`${label}…`}
        title={FORMS}
        spellcheck={false}
        value={typed ?? (value === null ? "" : formatField(value))}
        onInput={(event) => edit(event.currentTarget.value)}
        onFocus={(event) => event.currentTarget.select()}
        onBlur={() => edit(null)}
      />
      <span class="muted">{zoneOf(value ?? dashboardTime())}</span>
      {problem && (
        <p class="popover" role="alert">
          {problem}
        </p>
      )}
    </form>
  );
}
