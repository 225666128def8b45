import "./figures.css";

import type { ComponentChildren } from "preact";

interface Props<Item> {
  label: string;
  items: readonly Item[];
  /** Each heading with what to draw under it. The first names the row, and a blank one is for buttons. */
  columns: Record<string, (item: Item) => ComponentChildren>;
  empty: ComponentChildren;
}

/** A table of things, which on a phone becomes a list with the headings beside the values. */
export function Records<Item extends { id: number | string }>({ label, items, columns, empty }: Props<Item>) {
  if (items.length === 0) return <p class="card">{empty}</p>;
  return (
    <div class="card">
      <table class="figures records" aria-label={label}>
        <thead>
          <tr>
            {Object.keys(columns).map((heading) => (heading ? <th key={heading}>{heading}</th> : <td key={heading} />))}
          </tr>
        </thead>
        <tbody>
          {items.map((item) => (
            <tr key={item.id}>
              {Object.entries(columns).map(([heading, draw], index) =>
                index === 0 ? (
                  <th key={heading} scope="row">
                    {draw(item)}
                  </th>
                ) : (
                  <td key={heading} data-heading={heading || undefined}>
                    <div class={heading ? undefined : "actions"}>{draw(item)}</div>
                  </td>
                ),
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
