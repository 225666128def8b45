import { useEffect } from "preact/hooks";

import type { Focus } from "./focus";
import { select } from "./useFocus";

/** Says what is selected and offers the way out. A link may well outlive what it selects. */
export function SelectionNote({ selected, found }: { selected: Focus; found: boolean }) {
  useEffect(() => {
    function clearOnEscape(event: KeyboardEvent) {
      if (event.key === "Escape") select(null);
    }
    addEventListener("keydown", clearOnEscape);
    return () => removeEventListener("keydown", clearOnEscape);
  }, []);

  const name = { cpu: `CPU ${selected.id}`, container: selected.id, finding: "finding", pool: `pool ${selected.id}` }[
    selected.kind
  ];
  return (
    <p class="selection">
      <span>{found ? `Selected: ${name}` : `Not on this node at this moment: ${name}`}</span>
      <button type="button" class="text-button" aria-keyshortcuts="Escape" onClick={() => select(null)}>
        Clear
      </button>
    </p>
  );
}
