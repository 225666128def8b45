import "./containers.css";

import { useMemo, useState } from "preact/hooks";

import type { TrackedNode } from "../../api/types";
import { type Focus, type Lit, namesContainer } from "../focus";
import { isHolder, type Owners } from "../owners";
import { isSame, type Point } from "../useFocus";
import { ContainerRow } from "./ContainerRow";
import { containerRows, type Row } from "./rows";
import { SummaryRow } from "./SummaryRow";

const MOST_LISTED_BY_DEFAULT = 20;

interface Props {
  node: TrackedNode;
  owners: Owners;
  lit: Lit | null;
  selected: Focus | null;
  point: Point;
}

export function ContainerTable({ node, owners, lit, selected, point }: Props) {
  const { prominent, rest } = useMemo(() => containerRows(node), [node]);
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? rest.length <= MOST_LISTED_BY_DEFAULT;
  // Only the cluster watcher knows what was asked.
  const withAsked = node.containers.some(({ asked }) => asked !== null);
  const isLit = (row: Row) => lit?.subjects.has(row.container.subject) ?? false;
  // A pasted link must show the container that it selects, folded or not.
  const listed = open ? rest : rest.filter((row) => namesContainer(selected, row.container));

  const draw = (row: Row) => (
    <ContainerRow
      key={row.key}
      row={row}
      node={node.name}
      slot={isHolder(row.container) ? owners.get(row.container.subject) : undefined}
      withAsked={withAsked}
      lit={isLit(row)}
      selected={isSame(selected, "container", row.container.subject)}
      point={point}
    />
  );

  return (
    <section class="card containers" aria-label="Containers">
      <table class="stacked">
        <thead>
          <tr>
            <th>Container</th>
            <th>QoS</th>
            {withAsked && (
              <th class="number asked" title="The CPUs that its pod requests for it">
                Asked
              </th>
            )}
            <th title="What the CPU manager granted">Declared</th>
            <th title="What its cgroup allows">Enforced</th>
            <th title="What its threads allow">Affinity</th>
            <th class="number" title="CPUs kept busy over the last minute">
              Load, CPUs
            </th>
            <th class="number" title="The share of its quota periods that were throttled over the last minute">
              Throttled
            </th>
          </tr>
        </thead>
        <tbody>
          {prominent.map(draw)}
          {rest.length > 0 && (
            <SummaryRow
              rows={rest}
              withAsked={withAsked}
              open={open}
              lit={!open && rest.some(isLit)}
              onToggle={() => setChosen(!open)}
            />
          )}
          {listed.map(draw)}
        </tbody>
      </table>
    </section>
  );
}
