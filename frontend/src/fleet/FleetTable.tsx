import "../ui/figures.css";

import { useContext, useMemo, useState } from "preact/hooks";

import { isAccepted, worstFirst } from "../findings/findings";
import { MarkIcon } from "../findings/MarkIcon";
import { dashboardTime } from "../live/clock";
import { Link } from "../routing/Link";
import { nodeUrl } from "../routing/routes";
import { ShownMoment } from "../time/shown";
import { formatNumber } from "../ui/format";
import { Unknown } from "../ui/Unknown";
import { orderNodes } from "./attention";
import { stateOf } from "./captions";
import { type Fleet, type FleetNode, isUnheard } from "./fleet";
import { BY_MANAGER, BY_NOTHING, groupOf } from "./grouping";
import type { Matches } from "./search";
import { SimulatedTag } from "./SimulatedTag";

const BATCH = 100;
const NUMBERS = ["CPUs", "Held", "Free", "Free cores", "Load"];

interface Props {
  nodes: FleetNode[];
  means: Fleet["means"];
  matches: Matches | null;
  groupBy: string;
}

/** What the map shows, in words, worst first. */
export function FleetTable({ nodes, means, matches, groupBy }: Props) {
  const [limit, setLimit] = useState(BATCH);
  const now = useContext(ShownMoment) ?? dashboardTime();
  const rows = useMemo(() => orderNodes(nodes.filter(({ name }) => !matches || matches.has(name))), [nodes, matches]);
  const isGrouped = groupBy !== BY_NOTHING;
  return (
    <div class="fleet-table" role="region" aria-label="Table of the fleet" tabIndex={0}>
      <table class="figures stacked">
        <thead>
          <tr>
            <th>Node</th>
            {isGrouped && <th>{groupBy === BY_MANAGER ? "Manager" : groupBy}</th>}
            {NUMBERS.map((heading) => (
              <th key={heading} class="number">
                {heading}
              </th>
            ))}
            <th>Held by</th>
            <th>State and findings</th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, limit).map((node) => (
            <tr key={node.name}>
              <th scope="row">
                <Link href={nodeUrl(node.name, { container: matches?.get(node.name)?.pod ?? null })}>{node.name}</Link>
                {node.simulated && <SimulatedTag />}
              </th>
              {isGrouped && <td data-heading="Group">{groupOf(node, groupBy)}</td>}
              {figuresOf(node, means).map((figure, index) => (
                <td key={index} class="number" data-heading={NUMBERS[index]}>
                  {figure ?? <Unknown />}
                </td>
              ))}
              <td data-heading="Held by">{Object.keys(node.owners).sort().join(", ") || null}</td>
              <td>
                <p class="muted">{stateOf(node, now)}</p>
                {worstFirst(node.findings).map((finding) => (
                  <p key={finding.code + finding.key}>
                    <MarkIcon mark={isAccepted(finding) ? "accepted" : finding.severity} /> {finding.title}
                  </p>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > limit && (
        <button type="button" class="text-button more-nodes" onClick={() => setLimit(2 * limit)}>
          Show more ({formatNumber(rows.length - limit)} left)
        </button>
      )}
    </div>
  );
}

/** A dash where there is no exclusive pool, and null for what is unknown. */
function figuresOf(node: FleetNode, means: Fleet["means"]): (string | number | null)[] {
  const { capacity, map } = node;
  const mean = isUnheard(node) ? null : (means.get(node.name) ?? null);
  const none = map && map.exclusive !== null ? "–" : null;
  const pool = capacity ? [capacity.held, capacity.free, capacity.free_cores] : [none, none, none];
  return [node.cpus, ...pool, mean === null ? null : `${mean}%`];
}
