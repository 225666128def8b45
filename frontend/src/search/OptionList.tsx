import { useEffect, useRef } from "preact/hooks";

import { SimulatedTag } from "../fleet/SimulatedTag";
import { isPlainClick } from "../routing/Link";
import type { Group, Option } from "./options";

export const LIST_ID = "search-options";
export const ACTIVE_ID = "search-active";

interface Props {
  groups: Group[];
  active: Option | undefined;
  words: string;
  isStale: boolean;
  onChoose: (option: Option) => void;
}

/** The options are links too, so that one can be opened in another tab. */
export function OptionList({ groups, active, words, isStale, onChoose }: Props) {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => list.current?.querySelector(`#${ACTIVE_ID}`)?.scrollIntoView({ block: "nearest" }), [active?.href]);
  function choose(event: MouseEvent, option: Option) {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    onChoose(option);
  }
  return (
    <div ref={list} id={LIST_ID} role="listbox" aria-label="Results" aria-busy={isStale}>
      {groups.map(({ title, options, hasMore }) => (
        <div key={title} role="group" aria-label={hasMore ? `${title}, the first few` : title}>
          <p aria-hidden="true">
            <b>{title}</b> {hasMore && "Type more for the others"}
          </p>
          {options.map((option) => (
            <a
              key={option.href}
              id={option === active ? ACTIVE_ID : undefined}
              role="option"
              aria-selected={option === active}
              tabIndex={-1}
              href={option.href}
              onClick={(event) => choose(event, option)}
            >
              <span>
                <Marked text={option.name} words={words} />
                {option.simulated && <SimulatedTag />}
              </span>{" "}
              <small>{option.detail}</small>
            </a>
          ))}
        </div>
      ))}
    </div>
  );
}

function Marked({ text, words }: { text: string; words: string }) {
  const pattern = words.replace(/[^\w /-]/g, ".").replaceAll(" ", "|");
  const parts = pattern ? text.split(new RegExp(`(${pattern})`, "i")) : [text];
  return <>{parts.map((part, index) => (index % 2 ? <b key={index}>{part}</b> : part))}</>;
}
