import { useMemo, useState } from "preact/hooks";

import { setParams, useLocation } from "../routing/location";
import type { Focus } from "./focus";

const KINDS = ["cpu", "container", "finding", "pool"] as const;

export type Point = (focus: Focus | null) => void;

/** The selection lives in the URL. What is pointed at passes, and shows in its place meanwhile. */
export function useFocus(): { selected: Focus | null; pointed: Focus | null; point: Point } {
  const params = useLocation().searchParams;
  const [pointed, point] = useState<Focus | null>(null);
  const kind = KINDS.find((name) => params.get(name));
  const id = kind && params.get(kind);
  const selected = useMemo(() => (kind && id ? { kind, id } : null), [kind, id]);
  return { selected, pointed, point };
}

export function select(focus: Focus | null): void {
  setParams(Object.fromEntries(KINDS.map((kind) => [kind, kind === focus?.kind ? focus.id : null])));
}

export function isSame(selected: Focus | null, kind: Focus["kind"], id: string): boolean {
  return selected?.kind === kind && selected.id === id;
}

/** Makes an element light its focus under the pointer or the keyboard, and keep it on a click. */
export function focusHandlers(focus: Focus, selected: boolean, point: Point) {
  return {
    onMouseEnter: () => point(focus),
    onMouseLeave: () => point(null),
    onFocusIn: () => point(focus),
    onFocusOut: () => point(null),
    onClick: () => select(selected ? null : focus),
  };
}
