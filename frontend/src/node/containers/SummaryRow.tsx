import { formatNumber, plural } from "../../ui/format";
import { Unknown } from "../../ui/Unknown";
import { Declared } from "./ContainerRow";
import type { Row } from "./rows";

interface Props {
  rows: Row[];
  open: boolean;
  lit: boolean;
  onToggle: () => void;
}

/** Stands for the containers that hold no CPU of their own, and folds them. */
export function SummaryRow({ rows, open, lit, onToggle }: Props) {
  const containers = rows.map((row) => row.container);
  const noun = containers.every(({ exclusive }) => exclusive === false) ? "shared container" : "container";
  const running = rows.filter((row) => row.container.running !== false);
  const [first] = rows;
  const alike = first && containers.every(({ declared }) => declared === first.container.declared);
  const used = running.map((row) => row.container.usage?.cpus_used ?? null).filter((cpus) => cpus !== null);
  return (
    <tr class="summary" data-lit={lit || undefined} onClick={onToggle}>
      <th scope="row" colSpan={2}>
        <button type="button" class="subject" aria-expanded={open}>
          {plural(rows.length, noun)}
        </button>
      </th>
      <td>{!open && (alike ? <Declared row={first} /> : "various")}</td>
      <td colSpan={2}>{describeAgreement(running.filter((row) => !row.unpinned))}</td>
      <td class="number">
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
  const counts = { "as declared": 0, settling: 0, different: 0, "not compared": 0 };
  for (const { agreement, driftMark } of rows) {
    if (agreement === "differs") counts[driftMark === "settling" ? "settling" : "different"]++;
    else counts[agreement ? "as declared" : "not compared"]++;
  }
  return Object.entries(counts)
    .filter(([, count]) => count)
    .map(([label, count]) => `${formatNumber(count)} ${label}`)
    .join(", ");
}
