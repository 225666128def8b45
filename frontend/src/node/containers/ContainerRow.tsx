import { memo } from "preact/compat";

import { Swatch } from "../../cpus/Legend";
import { isOpen, type Mark } from "../../findings/findings";
import { MarkIcon } from "../../findings/MarkIcon";
import { PodLink, podOf } from "../../pod/PodLink";
import { Unknown } from "../../ui/Unknown";
import { OTHER_TENANTS, ownerLetter, ownerTone } from "../owners";
import { focusHandlers, type Point } from "../useFocus";
import { Asked, Declared, Enforced, GrantDetails, Throttling } from "./cells";
import { CpuList } from "./CpuList";
import type { Row } from "./rows";

interface Props {
  node: string;
  row: Row;
  slot: number | undefined;
  withAsked: boolean;
  lit: boolean;
  selected: boolean;
  point: Point;
}

export const ContainerRow = memo(function ContainerRow({ node, row, slot, withAsked, lit, selected, point }: Props) {
  const { container, findings, mark } = row;
  const { subject, usage, kind, workload } = container;
  const notes = new Map<string, Mark>(
    mark === "settling"
      ? [["settling", mark]]
      : findings.filter(isOpen).map(({ title, severity }) => [title, severity]),
  );
  const isOthers = subject === OTHER_TENANTS;
  return (
    <tr
      data-subject={subject}
      data-mark={mark}
      data-lit={lit || undefined}
      {...focusHandlers({ kind: "container", id: subject }, selected, point)}
    >
      <th scope="row">
        <button type="button" class="subject" aria-pressed={selected} title={container.cgroup ?? undefined}>
          {slot === undefined ? (
            <Swatch tone={container.exclusive === null ? "unknown" : "shared"} />
          ) : (
            <Swatch tone={ownerTone(slot)}>{ownerLetter(slot)}</Swatch>
          )}
          <span>{subject}</span>
          {kind && kind !== "app" && (
            <>
              {" "}
              <span class="badge">{kind}</span>
            </>
          )}
        </button>
        {podOf(subject) && (
          <p class="workload">
            {workload && `${workload} · `}
            <PodLink subject={subject} node={node}>
              Verdict
            </PodLink>
          </p>
        )}
        {[...notes].map(([text, noteMark]) => (
          <p key={text} class="row-note" data-mark={noteMark}>
            <MarkIcon mark={noteMark} /> {text}
          </p>
        ))}
      </th>
      <td data-heading="QoS">{container.qos ?? (!isOthers && <Unknown />)}</td>
      {withAsked && (isOthers ? <td /> : <Asked container={container} />)}
      <td data-heading="Declared">
        <Declared row={row} />
        <GrantDetails container={container} />
      </td>
      {isOthers ? (
        <td colSpan={4} class="muted">
          Taken by pods outside your namespaces
        </td>
      ) : container.running === false ? (
        <td colSpan={4} class="muted">
          {container.exclusive ? "Not running, but still holds its grant" : "Not running"}
        </td>
      ) : (
        <>
          <Enforced row={row} />
          <td class="affinity" data-heading="Affinity" data-mark={row.affinityMark}>
            <CpuList cpus={container.affinity} />
          </td>
          <td class="number" data-heading="Load, CPUs">
            {usage?.cpus_used == null ? <Unknown /> : usage.cpus_used.toFixed(2)}
          </td>
          <Throttling usage={usage} />
        </>
      )}
    </tr>
  );
});
