import { useMemo } from "preact/hooks";

import { countCpus } from "../cpus/cpuset";
import { Link } from "../routing/Link";
import { setParams } from "../routing/location";
import { nodeUrl } from "../routing/routes";
import { compareNames, formatNumber, plural } from "../ui/format";
import type { Fleet } from "./fleet";
import type { Matches } from "./search";
import { SimulatedTag } from "./SimulatedTag";

const LISTED = 8;

export function MatchList({ query, matches, nodes }: { query: string; matches: Matches; nodes: Fleet["nodes"] }) {
  const first = useMemo(() => [...matches].sort(([a], [b]) => compareNames(a, b)).slice(0, LISTED), [matches]);
  return (
    <section class="card matches" aria-label="Matches">
      <h2>
        <span role="status">
          Found on {formatNumber(matches.size)} of {plural(nodes.size, "node")}
        </span>
        <button type="button" class="text-button" onClick={() => setParams({ q: null })}>
          Clear
        </button>
      </h2>
      {matches.size === 0 && (
        <p class="muted">No node, namespace, pod, label, manager or finding code matches “{query}”.</p>
      )}
      <ul>
        {first.map(([name, { pod, cpus }]) => (
          <li key={name}>
            <Link href={nodeUrl(name, { container: pod })}>{name}</Link>
            {nodes.get(name)?.simulated && <SimulatedTag />}
            <small class="muted"> {[pod, cpus && plural(countCpus(cpus), "CPU")].filter(Boolean).join(" · ")}</small>
          </li>
        ))}
      </ul>
      {matches.size > LISTED && (
        <button type="button" class="text-button" onClick={() => setParams({ show: "table" })}>
          All {formatNumber(matches.size)} in the table
        </button>
      )}
    </section>
  );
}
