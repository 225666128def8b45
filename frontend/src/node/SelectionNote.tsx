import { useEffect } from "preact/hooks";

import { PodLink, podOf } from "../pod/PodLink";
import type { Focus } from "./focus";
import { select } from "./useFocus";

/** Says what is selected and offers the way out. A link may well outlive what it selects. */
export function SelectionNote({ node, selected, found }: { node: string; selected: Focus; found: boolean }) {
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
  const subject = selected.id.split("/").length === 2 ? `${selected.id}/` : selected.id;
  return (
    <>
      <span>{found ? `Selected: ${name}` : `Not on this node at this moment: ${name}`}</span>
      {selected.kind === "container" && podOf(subject) && (
        <PodLink subject={subject} node={node}>
          Verdict
        </PodLink>
      )}
      <button type="button" class="text-button" aria-keyshortcuts="Escape" onClick={() => select(null)}>
        Clear
      </button>
    </>
  );
}
