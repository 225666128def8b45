import type { Container, TrackedNode, Topology } from "../../api/types";
import { formatCpus, hasCpu, parseCpus } from "../../cpus/cpuset";
import { isNote, isOpen, markFor } from "../../findings/findings";
import { MarkIcon } from "../../findings/MarkIcon";
import { PodLink } from "../../pod/PodLink";
import { useRights } from "../../session/rights";
import { formatNumber, plural } from "../../ui/format";
import { Some } from "../../ui/Some";
import { Unknown } from "../../ui/Unknown";
import { PastHolders } from "../changes/PastHolders";
import { allowedCpus } from "../containers/agreement";
import { type CpuFacts, ROLE_LABELS } from "../cpuFacts";
import { describeInterrupt, describeTask } from "../heatmap/noise";
import { OTHER_TENANTS } from "../owners";
import { isSame, select, useFocus } from "../useFocus";

const MOST_NAMED = 4;

interface Props {
  node: TrackedNode;
  topology: Topology;
  facts: CpuFacts;
  percent: number | null;
}

export function CpuDetail({ node, topology, facts, percent }: Props) {
  const { cpu } = facts;
  const { selected } = useFocus();
  const core = topology.cores.find((group) => hasCpu(group.cpus, cpu));
  const traits = [ROLE_LABELS[facts.role], facts.kind, facts.isolated && "isolated", facts.tickless && "tickless"];
  return (
    <section class="card cpu-detail" aria-label="CPU detail">
      {isSame(selected, "cpu", String(cpu)) && (
        <button type="button" class="text-button" onClick={() => select(null)}>
          Close
        </button>
      )}
      <h2>
        CPU {cpu} <span class="muted">· {traits.filter(Boolean).join(", ")}</span>
      </h2>
      <dl class="facts">
        <dt>Place</dt>
        <dd>{place(topology, cpu) || <Unknown />}</dd>
        <dt>Siblings</dt>
        <dd>{core ? formatCpus(parseCpus(core.cpus).filter((other) => other !== cpu)) || "none" : <Unknown />}</dd>
        <dt>Declared for</dt>
        <dd>
          <DeclaredFor node={node.name} facts={facts} />
        </dd>
        {facts.promisedTo.length > 0 && (
          <>
            <dt title="At first admission">Promised to</dt>
            <dd>{facts.promisedTo.map(({ subject }) => subject).join(", ")}</dd>
          </>
        )}
        <dt>Allowed</dt>
        <dd>
          <Allowed node={node} facts={facts} />
        </dd>
        <dt>Load</dt>
        <dd>{percent === null ? <Unknown /> : `${percent}%`}</dd>
        <dt>Interrupts</dt>
        <dd>
          <Some items={node.interrupts && facts.interrupts} most={3}>
            {describeInterrupt}
          </Some>
        </dd>
        <dt>Host tasks</dt>
        <dd>
          <Some items={node.host_tasks && facts.host_tasks} most={3}>
            {describeTask}
          </Some>
        </dd>
      </dl>
      {isSame(selected, "cpu", String(cpu)) && (
        <PastHolders node={node.name} cpu={cpu} revision={facts.holders.map(({ subject }) => subject).join()} />
      )}
    </section>
  );
}

function place(topology: Topology, cpu: number): string {
  const levels = { socket: topology.sockets, NUMA: topology.numa, L3: topology.l3, core: topology.cores };
  return Object.entries(levels)
    .flatMap(([name, groups]) => groups.filter((group) => hasCpu(group.cpus, cpu)).map(({ id }) => `${name} ${id}`))
    .join(", ");
}

const DECLARED_FOR = { reserved: "the system", shared: "a shared pool", mixed: "the mixed pool" };

function DeclaredFor({ node, facts: { holders, role } }: { node: string; facts: CpuFacts }) {
  if (role === "unknown") return <Unknown />;
  if (role === "reserved" || role === "shared" || role === "mixed") return <>{DECLARED_FOR[role]}</>;
  if (holders.length === 0) return <>no one</>;
  return (
    <ul>
      {holders.map((holder) => (
        <li key={holder.subject}>
          <PodLink subject={holder.subject} node={node} />{" "}
          {holder.running === false && <span class="muted">(not running)</span>}
        </li>
      ))}
    </ul>
  );
}

function Allowed({ node, facts }: { node: TrackedNode; facts: CpuFacts }) {
  const { seeAll } = useRights();
  const running = node.containers.filter(({ running, subject }) => running !== false && subject !== OTHER_TENANTS);
  const unknown = running.filter((container) => allowedCpus(container) === null).length;
  // The holder is an overlap's victim. Only those who should not be here are marked.
  const markOf = (container: Container) =>
    facts.holders.includes(container)
      ? null
      : markFor(
          facts.findings.filter(
            (finding) => isOpen(finding) && !isNote(finding) && finding.subjects.includes(container.subject),
          ),
        );
  const rank = (container: Container) => (facts.holders.includes(container) ? 0 : markOf(container) ? 1 : 2);
  const allowed = running.filter((each) => hasCpu(allowedCpus(each), facts.cpu)).sort((a, b) => rank(a) - rank(b));

  if (running.length === 0 && node.sources.some(({ status }) => status === "error")) return <Unknown />;
  return (
    <ul>
      {allowed.length + unknown === 0 && <li>{seeAll ? "no container" : "none of yours"}</li>}
      {allowed.slice(0, MOST_NAMED).map((container) => {
        const mark = markOf(container);
        return (
          <li key={container.id} data-mark={mark}>
            {mark && <MarkIcon mark={mark} />} <PodLink subject={container.subject} node={node.name} />
          </li>
        );
      })}
      {allowed.length > MOST_NAMED && <li class="muted">and {formatNumber(allowed.length - MOST_NAMED)} more</li>}
      {unknown > 0 && <li class="unknown">unknown for {plural(unknown, "container")}</li>}
    </ul>
  );
}
