import { memo } from "preact/compat";

import { AllClear } from "../findings/AllClear";
import { CodeLink } from "../findings/CodeLink";
import { isAccepted, isNote } from "../findings/findings";
import { MarkIcon } from "../findings/MarkIcon";
import { Prose } from "../findings/Prose";
import { Link } from "../routing/Link";
import { setParams } from "../routing/location";
import { findingsUrl } from "../routing/routes";
import { formatNumber, plural } from "../ui/format";
import type { Concern } from "./attention";
import { type Fleet, type FleetNode, isBlank } from "./fleet";
import { NodeLink } from "./NodeLinks";

interface Props {
  nodes: FleetNode[];
  groups: Concern[];
  /** The sentences come from here, for the first node of each group. */
  details: Fleet["details"];
}

export const NeedsAttention = memo(function NeedsAttention({ nodes, groups, details }: Props) {
  const concerns = groups.filter((group) => !isNote(group));
  const notes = groups.filter(isNote);
  const accepted = nodes.flatMap(({ findings }) => findings.filter(isAccepted)).length;
  const inGap = nodes.filter(isBlank).length;
  return (
    <>
      <section class="card" aria-label="Needs attention">
        <h2>Needs attention</h2>
        {concerns.length + inGap === 0 && <AllClear isQuiet={notes.length + accepted > 0} />}
        {inGap > 0 && (
          <p class="notice">{plural(inGap, "node")} sent no data at this moment, so this list may lack findings.</p>
        )}
        <ul class="findings">
          {concerns.map((concern) => (
            <ConcernItem key={concern.code} {...concern} details={details} />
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
              <ConcernItem key={note.code} {...note} details={details} />
            ))}
          </ul>
        </section>
      )}
    </>
  );
});

function ConcernItem({ code, severity, example, nodes, count, milder, details }: Concern & Pick<Props, "details">) {
  const first = nodes[0]?.name ?? "";
  const told = details.get(first)?.findings.find((one) => one.code === code && one.key === example.key);
  return (
    <li class="finding" data-mark={severity} data-code={code}>
      <h3>
        <MarkIcon mark={severity} />
        <Link href={findingsUrl({ code })}>{example.title}</Link>
      </h3>
      <p class="meta">
        {milder
          ? `${severity} on ${plural(count - milder, "node")}, milder on ${formatNumber(milder)}`
          : `${severity} on ${plural(count, "node")}`}{" "}
        · <CodeLink code={code} />
      </p>
      {told && (
        <p class="example">
          {nodes.length > 1 && <span class="muted">On {first}: </span>}
          <Prose text={told.message} subjects={told.subjects} node={first} />
        </p>
      )}
      <p class="node-links">
        {nodes.map(({ name, simulated }) => (
          <NodeLink key={name} node={name} simulated={simulated} />
        ))}
        <button type="button" class="text-button" onClick={() => setParams({ q: code, view: null })}>
          {count > nodes.length ? `All ${formatNumber(count)} on the map` : "Show on the map"}
        </button>
      </p>
    </li>
  );
}
