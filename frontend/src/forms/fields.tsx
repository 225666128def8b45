import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useContext } from "preact/hooks";

import { messagesIn } from "../api/http";
import { useUniqueId } from "../ui/useUniqueId";
import { FieldErrors } from "./Form";
import type { Bound } from "./useDraft";

interface Labelled {
  label: string;
  hint?: ComponentChildren;
}

/** The attributes that tie a control to its hint and its error, and those two. */
function useNotes(name: string, hint: ComponentChildren) {
  const id = useUniqueId();
  const error = messagesIn(useContext(FieldErrors)[name]).join(" ");
  const notes = (
    <div id={`${id}-notes`}>
      {error && (
        <p class="field-error" role="alert">
          {error}
        </p>
      )}
      {hint && <small class="muted">{hint}</small>}
    </div>
  );
  return { control: { id, name, "aria-invalid": error !== "", "aria-describedby": `${id}-notes` }, notes };
}

type TextProps = Bound<string> &
  Labelled &
  Pick<InputHTMLAttributes, "required" | "placeholder" | "autocomplete" | "inputMode"> & {
    secret?: boolean;
    /** More than one makes room for line breaks. */
    rows?: number;
  };

export function TextField({ name, label, hint, onChange, secret, rows, ...rest }: TextProps) {
  const { control, notes } = useNotes(name, hint);
  const onInput = (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value);
  const common = { autocomplete: "off", ...control, ...rest, onInput };
  return (
    <div class="field">
      <label for={control.id}>{label}</label>
      {rows ? (
        <textarea {...common} rows={rows} />
      ) : (
        <input {...common} type={secret ? "password" : "text"} spellcheck={false} autocapitalize="none" />
      )}
      {notes}
    </div>
  );
}

/** `choices` gives each value its words. */
export function ChoiceField<Value extends string>(
  props: Bound<Value> & Labelled & { choices: Partial<Record<NoInfer<Value>, string>> },
) {
  const { name, label, hint, value, onChange, choices } = props;
  const { control, notes } = useNotes(name, hint);
  return (
    <div class="field">
      <label for={control.id}>{label}</label>
      <select {...control} value={value} onInput={(event) => onChange(event.currentTarget.value as Value)}>
        {Object.entries<string | undefined>(choices).map(([choice, words]) => (
          <option key={choice} value={choice}>
            {words}
          </option>
        ))}
      </select>
      {notes}
    </div>
  );
}

export function SwitchField({ name, label, hint, value, onChange }: Bound<boolean> & Labelled) {
  const { control, notes } = useNotes(name, hint);
  return (
    <div class="field">
      <label class="check">
        <input {...control} type="checkbox" checked={value} onChange={() => onChange(!value)} /> {label}
      </label>
      {notes}
    </div>
  );
}

/** Any number of the choices. One that is chosen and no longer offered stays, so that it is not dropped unseen. */
export function ChecksField(props: Bound<string[]> & Labelled & { choices: readonly string[] }) {
  const { name, label, hint, value, onChange, choices } = props;
  const { control, notes } = useNotes(name, hint);
  const toggle = (choice: string) =>
    onChange(value.includes(choice) ? value.filter((other) => other !== choice) : [...value, choice]);
  return (
    <fieldset {...control} class="field whole" tabIndex={-1}>
      <legend>{label}</legend>
      <div class="checks">
        {[...new Set([...choices, ...value])].map((choice) => (
          <label key={choice} class="check">
            <input type="checkbox" checked={value.includes(choice)} onChange={() => toggle(choice)} /> {choice}
          </label>
        ))}
      </div>
      {notes}
    </fieldset>
  );
}
