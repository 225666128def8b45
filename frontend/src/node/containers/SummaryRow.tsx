import { formatNumber, plural } from "../../ui/format";
import { Unknown } from "../../ui/Unknown";
import { Declared } from "./cells";
import type { Row } from "./rows";

const LABELS = {
  matches: "as declared",
  within: "on part of declared",
  "by-affinity": "left to affinity",
  settling: "settling",
  differs: "different",
  unknown: "not compared",
};

interface Props {
  rows: Row[];
  withAsked: boolean;
  open: boolean;
  lit: boolean;
  onToggle: () => void;
}

/** Stands for the containers that hold no CPU of their own, and folds them. */
export function SummaryRow({ rows, withAsked, open, lit, onToggle }: Props) {
  const containers = rows.map((row) => row.container);
  const noun = containers.every(({ exclusive }) => exclusive === false) ? "shared container" : "container";
  const running = rows.filter((row) => row.container.running !== false);
  const [first] = rows;
  const alike = first && containers.every(({ declared }) => declared === first.container.declared);
  const used = running.map((row) => row.container.usage?.cpus_used ?? null).filter((cpus) => cpus !== null);
  return (
    <tr class="summary" data-lit={lit || undefined} onClick={onToggle}>
      <th scope="row" colSpan={withAsked ? 3 : 2}>
        <button type="button" class="subject" aria-expanded={open}>
          {plural(rows.length, noun)}
        </button>
      </th>
      <td>{!open && (alike ? <Declared row={first} /> : "various")}</td>
      <td colSpan={2}>{describeAgreement(running.filter((row) => !row.unpinned))}</td>
      <td class="number" data-heading="Load, CPUs">
        {used.length === 0 ? (
          <Unknown />
        ) : (
          `${used.length < running.length ? "≥ " : ""}${used.reduce((sum, cpus) => sum + cpus).toFixed(2)}`
        )}
      </td>
      <td />
    </tr>
  );
}

function describeAgreement(rows: Row[]): string {
  const states = rows.map(({ agreement, driftMark }) =>
    agreement === null ? "unknown" : agreement !== "matches" && driftMark === "settling" ? "settling" : agreement,
  );
  return Object.entries(LABELS)
    .map(([state, label]) => ({ label, count: states.filter((each) => each === state).length }))
    .filter(({ count }) => count)
    .map(({ label, count }) => `${formatNumber(count)} ${label}`)
    .join(", ");
}
