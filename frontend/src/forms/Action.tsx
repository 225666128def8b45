import "./forms.css";

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { useChange } from "./useChange";

interface Props {
  send: () => Promise<unknown>;
  onDone: () => void;
  /** For what cannot be undone: a question that a second click answers. */
  confirm?: string;
  children: ComponentChildren;
}

/** A button that sends one request, and says why if it is refused. */
export function Action({ send, onDone, confirm, children }: Props) {
  const { busy, error, run } = useChange(onDone);
  const [asking, setAsking] = useState(false);
  const cancel = useRef<HTMLButtonElement>(null);
  useEffect(() => cancel.current?.focus(), [asking]);
  function act() {
    setAsking(false);
    run(send());
  }
  if (asking) {
    return (
      <span class="confirm" role="group" aria-label={confirm}>
        {confirm}
        <button type="button" class="button danger" onClick={act}>
          {children}
        </button>
        <button ref={cancel} type="button" class="text-button" onClick={() => setAsking(false)}>
          Cancel
        </button>
      </span>
    );
  }
  return (
    <>
      <button type="button" class="button" disabled={busy} onClick={confirm ? () => setAsking(true) : act}>
        {children}
        {confirm && "…"}
      </button>
      {error && (
        <span class="field-error" role="alert">
          {error.message}
        </span>
      )}
    </>
  );
}
