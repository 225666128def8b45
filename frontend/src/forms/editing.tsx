import type { ComponentChildren } from "preact";

import { setParams, useLocation } from "../routing/location";

/** `edit` in the address names the item whose form is open, or is "new". */
export function EditButton({ id, children }: { id: number | "new"; children: ComponentChildren }) {
  return (
    <button
      type="button"
      class={id === "new" ? "button primary" : "button"}
      onClick={() => setParams({ edit: `${id}` })}
    >
      {children}
    </button>
  );
}

export interface EditorProps<Item> {
  /** Undefined for a new one. */
  item: Item | undefined;
  onDone: () => void;
  onCancel: () => void;
}

interface Props<Item> {
  items: readonly Item[];
  onChange: () => void;
  children: (props: EditorProps<Item>) => ComponentChildren;
}

/** Draws the form that the address asks for. */
export function Editing<Item extends { id: number }>({ items, onChange, children }: Props<Item>) {
  const wanted = useLocation().searchParams.get("edit");
  const item = items.find(({ id }) => `${id}` === wanted);
  if (wanted === null) return null;
  if (!item && wanted !== "new") return <p class="notice">What this link was to edit is no longer there.</p>;
  const onCancel = () => setParams({ edit: null });
  function onDone() {
    onCancel();
    onChange();
  }
  return <div key={wanted}>{children({ item, onDone, onCancel })}</div>;
}
