import { useEffect, useRef, useState } from "preact/hooks";

import { accept, withdraw } from "../api/diagnosis";
import type { NodeFinding } from "../api/types";
import { AcceptedNote } from "../findings/FindingBody";
import { useChange } from "../forms/useChange";
import { plural } from "../ui/format";

const EXPIRIES = { "1h": "1 hour", "8h": "8 hours", "1d": "1 day", "7d": "7 days", "30d": "30 days", "90d": "90 days" };

interface FormProps {
  findings: NodeFinding[];
  onChange: () => void;
  onClose: () => void;
}

export function AcceptForm({ findings, onChange, onClose }: FormProps) {
  // Those that the user saw on opening the form: one that joins the incident meanwhile is not accepted unseen.
  const [seen] = useState(() => new Set(findings.map(({ id }) => id)));
  const ids = findings.filter(({ id, acceptance }) => seen.has(id) && !acceptance).map(({ id }) => id);
  const [reason, setReason] = useState("");
  const [expiry, setExpiry] = useState("1d");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  const { busy, error, run } = useChange(() => {
    onChange();
    onClose();
  });
  function submit(event: Event) {
    event.preventDefault();
    run(accept(ids, reason, expiry));
  }
  return (
    <form class="accept-form" aria-label="Accept" onSubmit={submit}>
      <label class="param-field">
        Reason
        <input
          ref={field}
          required
          maxLength={1000}
          placeholder="Why it needs no attention"
          value={reason}
          onInput={(event) => setReason(event.currentTarget.value)}
        />
      </label>
      <label class="param-field">
        Expires in
        <select value={expiry} onInput={(event) => setExpiry(event.currentTarget.value)}>
          {Object.entries(EXPIRIES).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <button type="submit" class="button" disabled={busy}>
        Accept {plural(ids.length, "finding")}
      </button>
      <button type="button" class="text-button" onClick={onClose}>
        Cancel
      </button>
      {error && <p role="alert">{error.message}</p>}
    </form>
  );
}

export function Acceptances({ findings, onChange }: { findings: NodeFinding[]; onChange: (() => void) | null }) {
  const acceptances = new Map(findings.flatMap(({ acceptance }) => (acceptance ? [[acceptance.id, acceptance]] : [])));
  const { busy, error, run } = useChange(() => onChange?.());
  return (
    <>
      {[...acceptances.values()].map((acceptance) => (
        <div key={acceptance.id} class="acceptance">
          <AcceptedNote acceptance={acceptance} />
          {onChange && (
            <button type="button" class="button" disabled={busy} onClick={() => run(withdraw(acceptance.id))}>
              Withdraw
            </button>
          )}
        </div>
      ))}
      {error && <p role="alert">{error.message}</p>}
    </>
  );
}
