import { type Receiver, saveReceiver } from "../api/alerting";
import type { EditorProps } from "../forms/editing";
import { ChoiceField, SwitchField, TextField } from "../forms/fields";
import { Form } from "../forms/Form";
import { splitNames, useDraft } from "../forms/useDraft";

export const KINDS: Record<Receiver["kind"], string> = {
  webhook: "Webhook",
  alertmanager: "Alertmanager",
  email: "Email",
  apprise: "Slack, Teams, PagerDuty or other",
};
const ADDRESSES: Record<Receiver["kind"], { example: string; hint: string }> = {
  webhook: { example: "https://hooks.example.org/cpu", hint: "It gets JSON in Alertmanager’s webhook format." },
  alertmanager: { example: "http://alertmanager:9093", hint: "Without /api/v2." },
  email: { example: "smtp+starttls://user:password@host:587", hint: "Without it, COREATLAS_SMTP_URL is used." },
  apprise: { example: "slack://… or pagerduty://…", hint: "Any address that Apprise takes." },
};

interface Props extends EditorProps<Receiver> {
  isFirst: boolean;
  onSaved: (receiver: Receiver) => void;
}

export function ReceiverForm({ item, isFirst, onSaved, ...closing }: Props) {
  const [draft, bind] = useDraft({
    name: item?.name ?? "",
    kind: item?.kind ?? "webhook",
    url: "",
    secret: "",
    to: item?.to?.join(", ") ?? "",
    // The first one should hear the rules that a new installation comes with.
    default: item?.default ?? isFirst,
  });
  const { kind } = draft;
  const send = () =>
    saveReceiver(item?.id, {
      name: draft.name,
      kind: item ? undefined : kind,
      default: draft.default,
      url: draft.url.trim() || undefined,
      secret: ((kind === "webhook" || kind === "alertmanager") && draft.secret) || undefined,
      to: kind === "email" ? splitNames(draft.to) : undefined,
    }).then(onSaved);
  const title = item ? `Edit ${item.name}` : "New receiver";
  return (
    <Form class="card" label={title} action={item ? "Save" : "Create receiver"} send={send} {...closing}>
      <h2>{title}</h2>
      <TextField {...bind("name")} label="Name" required />
      {!item && <ChoiceField {...bind("kind")} label="Kind" choices={KINDS} />}
      {kind === "email" && <TextField {...bind("to")} label="To" hint="With commas between the addresses." required />}
      <TextField
        {...bind("url")}
        label={kind === "email" ? "Mail server" : "Address"}
        placeholder={item ? "unchanged" : ADDRESSES[kind].example}
        hint={`${ADDRESSES[kind].hint} It is never shown again.`}
        required={!item && kind !== "email"}
      />
      {kind === "webhook" && (
        <TextField
          {...bind("secret")}
          label="Signing secret"
          placeholder={item ? "unchanged" : "made for you"}
          hint="With it, the receiver can check who sent a message."
          autocomplete="new-password"
          secret
        />
      )}
      {kind === "alertmanager" && (
        <TextField
          {...bind("secret")}
          label="Bearer token"
          placeholder={item?.has_secret && !draft.url.trim() ? "unchanged" : "none"}
          hint={item?.has_secret && "A new address needs it again."}
          autocomplete="new-password"
          secret
        />
      )}
      <div class="whole">
        <SwitchField {...bind("default")} label="Default" hint="It hears every rule that names no receivers." />
      </div>
    </Form>
  );
}
