import { useMemo } from "preact/hooks";

import type { EventQuery } from "../../api/history";
import type { Focus } from "../focus";
import { useFocus } from "../useFocus";

/** The events that concern a selection, and its name. The API tells pods apart, not their containers. */
export function narrow(node: string, selected: Focus | null): { query: EventQuery; label: string | null } {
  if (selected?.kind === "cpu" && /^\d{1,4}$/.test(selected.id)) {
    return { query: { node, cpu: Number(selected.id) }, label: `CPU ${selected.id}` };
  }
  const [namespace, pod] = selected?.kind === "container" ? selected.id.split("/") : [];
  if (namespace && pod) return { query: { node, namespace, pod }, label: `${namespace}/${pod}` };
  return { query: { node }, label: null };
}

export function useNarrowing(node: string): ReturnType<typeof narrow> {
  const { selected } = useFocus();
  return useMemo(() => narrow(node, selected), [node, selected]);
}
