import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { formatNumber } from "./format";
import { Unknown } from "./Unknown";

interface Props<T> {
  items: readonly T[] | null;
  most?: number;
  class?: string;
  children: (item: T) => ComponentChildren;
}

/** The start of a list, and a button for the rest. */
export function Some<T>({ items, most = 5, class: className, children }: Props<T>) {
  const [whole, setWhole] = useState(false);
  if (items === null) return <Unknown />;
  if (items.length === 0) return <span class="muted">none</span>;
  const shown = whole || items.length <= most + 1 ? items : items.slice(0, most);
  return (
    <ul class={className}>
      {shown.map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {shown.length < items.length && (
        <li>
          <button type="button" class="text-button" onClick={() => setWhole(true)}>
            {formatNumber(items.length - shown.length)} more
          </button>
        </li>
      )}
    </ul>
  );
}
