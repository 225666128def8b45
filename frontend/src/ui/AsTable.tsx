import "./figures.css";

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  label: string;
  headings: string[];
  /** Called only while the table is open. A row's first cell names it. */
  rows: () => ComponentChildren[][];
}

/** What a picture says, as text. It lies folded under the picture. */
export function AsTable({ label, headings, rows }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="as-table" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{label} as a table</summary>
      {isOpen && (
        <div class="scrolling" tabIndex={0} role="group" aria-label={label}>
          <table class="figures" aria-label={label}>
            <thead>
              <tr>
                {headings.map((heading) => (
                  <th key={heading}>{heading}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows().map(([name, ...cells], row) => (
                <tr key={row}>
                  <th scope="row">
                    <div>{name}</div>
                  </th>
                  {cells.map((cell, column) => (
                    <td key={column}>
                      <div>{cell}</div>
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </details>
  );
}
