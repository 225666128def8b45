import { useEffect, useRef } from "preact/hooks";

import { navigate, setParams, useLocation } from "../routing/location";
import { fleetUrl, keepingTime } from "../routing/routes";

/** Searches the fleet. Typing on another page goes there. */
export function SearchBox({ onFleet }: { onFleet: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  const url = useLocation();
  const query = url.searchParams.get("q") ?? "";

  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent) {
      const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
      if (event.key !== "/" || event.ctrlKey || event.metaKey || isTyping) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.select();
    }
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);

  return (
    <div class="search" role="search">
      <input
        ref={input}
        type="search"
        aria-label="Search the fleet"
        aria-keyshortcuts="/"
        placeholder="Find a node, pod, finding or label=value"
        spellcheck={false}
        value={query}
        onInput={({ currentTarget: { value: q } }) =>
          onFleet ? setParams({ q }) : navigate(keepingTime(fleetUrl({ q }), url))
        }
      />
      {!query && <kbd aria-hidden="true">/</kbd>}
    </div>
  );
}
