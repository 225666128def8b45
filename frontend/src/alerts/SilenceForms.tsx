import { type Alert, createSilence } from "../api/alerting";
import { Refusal } from "../api/http";
import { ChoiceField, TextField } from "../forms/fields";
import { Form } from "../forms/Form";
import { useDraft } from "../forms/useDraft";
import { dashboardTime } from "../live/clock";
import { parseMoment, rfc3339, SECOND } from "../time/moments";
import { zone } from "../view/preferences";
import { readDuration } from "./durations";

interface Closing {
  onDone: () => void;
  onCancel: () => void;
}

const EXPIRIES = { "1h": "1 hour", "2h": "2 hours", "8h": "8 hours", "1d": "1 day", "7d": "7 days", "30d": "30 days" };
const COMMENT = { label: "Comment", placeholder: "Why, for whoever wonders later", required: true, rows: 2 };

/** The usual silence: for an alert that is on the page. */
export function SilenceAlertForm({ alert: { labels, node, rule }, ...closing }: Closing & { alert: Alert }) {
  const [draft, bind] = useDraft({ comment: "", matchers: "alert", expires_at: "2h" });
  // Severity stays in, so that an alert which gets worse is heard.
  const telling = ([name, value]: [string, string]) => value !== "" && (name !== "simulated" || node === null);
  const own = Object.fromEntries(Object.entries(labels).filter(telling));
  const scopes: Record<string, object> = { alert: own, node: { node }, rule: { alertname: rule } };
  const choices = {
    alert: "this alert, at this severity",
    ...(node !== null && { node: `every alert on ${node}` }),
    rule: `every alert of ${rule}`,
  };
  const send = () => createSilence({ ...draft, matchers: scopes[draft.matchers] });
  return (
    <Form class="sunken" label="Silence" action="Silence" send={send} {...closing}>
      <TextField {...bind("comment")} {...COMMENT} />
      <ChoiceField {...bind("matchers")} label="Covers" choices={choices} />
      <ChoiceField {...bind("expires_at")} label="Lasts" choices={EXPIRIES} />
    </Form>
  );
}

/** Any silence, also ahead of planned work. */
export function SilenceForm({ onDone, onCancel }: Closing) {
  const [draft, bind] = useDraft({ matchers: "", selector: "", starts_at: "", expires_at: "2h", comment: "" });
  async function send() {
    const start = draft.starts_at.trim() ? readStart(draft.starts_at) : null;
    const seconds = readDuration("expires_at", draft.expires_at);
    await createSilence({
      matchers: readMatchers(draft.matchers),
      selector: draft.selector.trim() || undefined,
      comment: draft.comment,
      starts_at: start === null ? undefined : rfc3339(start),
      expires_at: start === null ? `${seconds}s` : rfc3339(start + seconds * SECOND),
    });
  }
  return (
    <Form class="card" label="New silence" action="Create silence" send={send} onDone={onDone} onCancel={onCancel}>
      <h2>New silence</h2>
      <TextField
        {...bind("matchers")}
        label="Alerts with"
        placeholder="such as node=edge-07"
        hint="Pairs with commas between them, of alertname, code, severity, node, namespace, manager, pool or group."
      />
      <TextField {...bind("selector")} label="On nodes with the labels" placeholder="such as rack=r12" />
      <TextField
        {...bind("starts_at")}
        label="Starts"
        placeholder="now"
        hint={`YYYY-MM-DD HH:MM, in ${zone.get() === "UTC" ? "UTC" : "your zone unless UTC follows"}.`}
      />
      <TextField {...bind("expires_at")} label="Lasts" hint="Such as 30m, 2h or 7d." required />
      <TextField {...bind("comment")} {...COMMENT} />
    </Form>
  );
}

function readStart(text: string): number {
  // A time without a date would be read as the latest one, which is over.
  const moment = /^\s*\d{4}-/.test(text) ? parseMoment(text, dashboardTime()) : null;
  if (moment === null) throw new Refusal(400, { starts_at: "Give a date and a time, or leave it empty." });
  return moment;
}

/** A comma that no `name=` follows is part of a value, as it may be of a rule's name. */
export function readMatchers(text: string): Record<string, string> {
  const matchers = new Map<string, string>();
  for (const pair of text.replace(/[\s,]+$/, "").split(/,(?=\s*\w+\s*=)/)) {
    if (!pair.trim()) continue;
    const [, name, value] = /^\s*(\w+)\s*=\s*"?(.+?)"?\s*$/.exec(pair) ?? [];
    if (!name || !value) throw new Refusal(400, { matchers: `“${pair.trim()}” is not of the form name=value.` });
    if (matchers.has(name)) throw new Refusal(400, { matchers: `Give ${name} once: an alert has only one.` });
    matchers.set(name, value);
  }
  return Object.fromEntries(matchers);
}
