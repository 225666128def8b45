import "./figures.css";

import { formatNumber } from "./format";
import { Unknown } from "./Unknown";

/** A cell of a table of `figures`. */
export function Figure({ heading, value }: { heading: string; value: number | null }) {
  return (
    <td class="number" data-heading={heading}>
      {value === null ? <Unknown /> : formatNumber(value)}
    </td>
  );
}
