import { memo } from "preact/compat";

import type { NodeSummary } from "../api/types";
import { AllClear } from "../findings/AllClear";
import { CodeLink } from "../findings/CodeLink";
import { isAccepted, isNote } from "../findings/findings";
import { MarkIcon } from "../findings/MarkIcon";
import { Prose } from "../findings/Prose";
import { Link } from "../routing/Link";
import { findingsUrl, fleetUrl, nodeUrl } from "../routing/routes";
import { formatNumber, plural } from "../ui/format";
import { type Concern, groupByCode, isBlank } from "./attention";
import { SimulatedTag } from "./SimulatedTag";

const NODES_LISTED = 6;

export const NeedsAttention = memo(function NeedsAttention({ nodes }: { nodes: NodeSummary[] }) {
  const groups = groupByCode(nodes);
  const concerns = groups.filter((group) => !isNote(group));
  const notes = groups.filter(isNote);
  const accepted = nodes.flatMap(({ findings }) => findings.filter(isAccepted)).length;
  const inGap = nodes.filter(isBlank).length;
  return (
    <div class="stack">
      <section class="card" aria-label="Needs attention">
        <h2>Needs attention</h2>
        {concerns.length + inGap === 0 && <AllClear isQuiet={notes.length + accepted > 0} />}
        {inGap > 0 && (
          <p class="notice">{plural(inGap, "node")} sent no data at this moment, so this list may lack findings.</p>
        )}
        <ul class="findings">
          {concerns.map((concern) => (
            <ConcernItem key={concern.code} {...concern} />
          ))}
        </ul>
        {accepted > 0 && (
          <Link class="to-incidents" href={findingsUrl()}>
            {plural(accepted, "accepted finding")}
          </Link>
        )}
      </section>
      {notes.length > 0 && (
        <section class="card" aria-label="Notes">
          <h2>Notes</h2>
          <ul class="findings">
            {notes.map((note) => (
              <ConcernItem key={note.code} {...note} />
            ))}
          </ul>
        </section>
      )}
    </div>
  );
});

function ConcernItem({ code, severity, example, nodes, milder }: Concern) {
  const all = fleetUrl({ q: code });
  return (
    <li class="finding" data-mark={severity} data-code={code}>
      <h3>
        <MarkIcon mark={severity} />
        <Link href={findingsUrl({ code })}>
          {example.title} <span class="muted">· {plural(nodes.length, "node")}</span>
        </Link>
      </h3>
      <p class="meta">
        {milder ? `${severity} on ${formatNumber(nodes.length - milder)}, milder on ${formatNumber(milder)}` : severity}{" "}
        · <CodeLink code={code} />
      </p>
      <p class="example">
        {nodes.length > 1 && <span class="muted">On {nodes[0]?.name}: </span>}
        <Prose text={example.message} subjects={example.subjects} node={nodes[0]?.name} />
      </p>
      <p class="node-links">
        {nodes.slice(0, NODES_LISTED).map((node) => (
          <Link key={node.name} href={nodeUrl(node.name)}>
            {node.name}
            {node.simulated && <SimulatedTag />}
          </Link>
        ))}
        {nodes.length > NODES_LISTED && <Link href={all}>{formatNumber(nodes.length - NODES_LISTED)} more</Link>}
      </p>
    </li>
  );
}
