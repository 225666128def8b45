import "./search.css";

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { search } from "../api/search";
import { useAnswer } from "../api/useAnswer";
import { dashboardTime } from "../live/clock";
import { navigate, setParams, useLocation } from "../routing/location";
import { keepingTime } from "../routing/routes";
import { useRights } from "../session/rights";
import { ACTIVE_ID, LIST_ID, OptionList } from "./OptionList";
import { groupsFor, type Option } from "./options";
import { SearchNote } from "./SearchNote";
import { isForNames, readTyped } from "./typed";

const OF_EACH_KIND = 5;

/** On the fleet page its text is also the map's filter, and so lives in the address. */
export function SearchBox({ onFleet }: { onFleet: boolean }) {
  const input = useShortcut();
  const url = useLocation();
  const [draft, setDraft] = useState("");
  const text = onFleet ? (url.searchParams.get("q") ?? "") : draft;
  const [isOpen, setOpen] = useState(false);
  const [pointedHref, setPointedHref] = useState<string>();
  const [isEntered, setEntered] = useState(false);

  // On the next page it would pass for a filter.
  useLayoutEffect(() => setDraft(""), [url.pathname]);

  const typed = useMemo(() => readTyped(text, dashboardTime()), [text]);
  const q = isOpen && isForNames(typed) ? typed.words : null;
  const answer = useAnswer(
    useMemo(() => (q === null ? null : (signal: AbortSignal) => search({ q, limit: OF_EACH_KIND }, signal)), [q]),
  );
  const groups = groupsFor(typed, answer.error ? undefined : answer.value, useRights());
  const options = groups.flatMap((group) => group.options);
  const pointed = options.find(({ href }) => href === pointedHref);
  const active = pointed ?? (typed.words && !answer.loading && !answer.error ? options[0] : undefined);

  function show(open: boolean) {
    setOpen(open);
    setPointedHref(undefined);
    setEntered(false);
  }
  function type(value: string, open: boolean) {
    if (onFleet) setParams({ q: value });
    else setDraft(value);
    show(open);
  }
  function choose({ href }: Option) {
    setDraft("");
    show(false);
    input.current?.blur();
    navigate(keepingTime(href, url));
  }
  // Enter often comes before the answer, and must not take a result of the text as it was a key earlier.
  useEffect(() => {
    if (isEntered && active) choose(active);
  });

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const index = active ? options.indexOf(active) : -1;
      const next = event.key === "ArrowDown" ? (index + 1) % options.length : Math.max(index, 0) - 1;
      show(true);
      if (isOpen) setPointedHref(options.at(next)?.href);
    } else if (event.key === "Enter") {
      if (answer.error) answer.retry();
      setOpen(true);
      setEntered(true);
    } else if (event.key === "Escape") {
      if (isOpen) show(false);
      else if (text) type("", false);
      else input.current?.blur();
    } else return;
    event.preventDefault();
    event.stopPropagation(); // Escape would also clear the page's selection.
  }

  return (
    <div class="search" role="search">
      <input
        ref={input}
        role="combobox"
        aria-label="Search"
        aria-keyshortcuts="/ Control+K Meta+K"
        aria-autocomplete="list"
        aria-expanded={isOpen}
        aria-controls={isOpen ? LIST_ID : undefined}
        aria-activedescendant={isOpen && active ? ACTIVE_ID : undefined}
        placeholder="Find a pod or node"
        autocomplete="off"
        autocapitalize="none"
        enterkeyhint="go"
        spellcheck={false}
        value={text}
        onInput={(event) => type(event.currentTarget.value, true)}
        onFocus={() => show(true)}
        onClick={() => setOpen(true)}
        onBlur={() => show(false)}
        onKeyDown={onKeyDown}
      />
      {text ? (
        <button type="button" aria-label="Clear the search" onClick={() => type("", false)}>
          ×
        </button>
      ) : (
        <kbd aria-hidden="true">/</kbd>
      )}
      {/* A press in here must leave the focus in the field, or the list would close before the click. */}
      <div class="search-popup" hidden={!isOpen} tabIndex={-1} onMouseDown={(event) => event.preventDefault()}>
        <div class="search-note" aria-live="polite">
          {isOpen && <SearchNote typed={typed} answer={answer} />}
        </div>
        {isOpen && (
          <OptionList groups={groups} active={active} words={typed.words} isStale={answer.loading} onChoose={choose} />
        )}
      </div>
    </div>
  );
}

/** The field that `/` leads to, unless it is typed into another, and that Ctrl+K leads to from anywhere. */
function useShortcut() {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function focus(event: KeyboardEvent) {
      const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
      if (!(event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !isTyping)) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.select();
    }
    addEventListener("keydown", focus);
    return () => removeEventListener("keydown", focus);
  }, []);
  return input;
}
