import "./forms.css";

import { type ComponentChildren, createContext } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { describeRefusal, Refusal } from "../api/http";
import { useChange } from "./useChange";

/** What the API said about each field. */
export const FieldErrors = createContext<Record<string, unknown>>({});

interface Props {
  label: string;
  /** The words on the button. */
  action: string;
  send: () => Promise<unknown>;
  onDone: () => void;
  onCancel: () => void;
  class?: string;
  children: ComponentChildren;
}

/** A refusal keeps what was typed, and puts each error beside its field. The rest stand above the button. */
export function Form({ label, action, send, onDone, onCancel, class: className = "", children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const { busy, error, run } = useChange(onDone);
  const errors = useMemo(() => fieldErrorsOf(error), [error]);
  const [unplaced, setUnplaced] = useState("");

  useLayoutEffect(() => form.current?.querySelector<HTMLElement>("input, select, textarea")?.focus(), []);
  useLayoutEffect(() => {
    const controls = [...(form.current?.querySelectorAll<HTMLInputElement>("[name]") ?? [])];
    const rest = Object.entries(errors).filter(([field]) => !controls.some(({ name }) => name === field));
    setUnplaced(Object.keys(errors).length ? describeRefusal(Object.fromEntries(rest)) : (error?.message ?? ""));
    controls.find(({ name }) => name in errors)?.focus();
  }, [error, errors]);

  function submit(event: Event) {
    event.preventDefault();
    if (!busy) run(send());
  }
  return (
    <form ref={form} class={`form ${className}`} aria-label={label} onSubmit={submit}>
      <FieldErrors.Provider value={errors}>{children}</FieldErrors.Provider>
      {unplaced && (
        <p class="field-error" role="alert">
          {unplaced}
        </p>
      )}
      <div class="form-actions">
        <button type="submit" class="button primary" disabled={busy}>
          {action}
        </button>
        <button type="button" class="text-button" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </form>
  );
}

function fieldErrorsOf(error: Error | null): Record<string, unknown> {
  return error instanceof Refusal && error.status === 400 ? { ...error.body } : {};
}
