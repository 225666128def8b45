import "./figures.css";

import { formatNumber } from "./format";
import { Unknown } from "./Unknown";

/** A cell of a table of `figures`. */
export function Figure({ value }: { value: number | null }) {
  return <td class="number">{value === null ? <Unknown /> : formatNumber(value)}</td>;
}
