import { useContext } from "preact/hooks";

import type { TrackedNode, PodDetail } from "../api/types";
import type { Load } from "../cpus/load";
import { markFor } from "../findings/findings";
import { Prose } from "../findings/Prose";
import { EventList } from "../incidents/EventList";
import { Age } from "../live/Age";
import { Findings } from "../node/panels/Findings";
import { NotChecked } from "../node/panels/NotChecked";
import { Link } from "../routing/Link";
import { nodeUrl } from "../routing/routes";
import { DataAge } from "../time/DataAge";
import { ShownMoment } from "../time/shown";
import { Layers } from "./Layers";
import { Neighbours } from "./Neighbours";
import { PodMap } from "./PodMap";

interface Props {
  pod: PodDetail;
  node: TrackedNode | undefined;
  load: Load | undefined;
}

export function PodPage({ pod, node, load }: Props) {
  const at = useContext(ShownMoment);
  const name = `${pod.namespace}/${pod.name}`;
  const seen = Date.parse(pod.observed_at);
  return (
    <div class="page">
      <div class="wide page-head">
        <div class="node-name">
          <h1>{name}</h1>
          {pod.simulated && <span class="badge simulated">Simulated</span>}
        </div>
        <DataAge at={at} verb="Seen" since={seen} />
        <p class="muted">
          On <Link href={nodeUrl(pod.node, { container: name })}>{pod.node}</Link>
          {[pod.workload, pod.qos].map((fact) => fact && ` · ${fact}`)}
        </p>
      </div>
      {pod.in_gap && (
        <p class="wide notice warning">
          <strong role="alert">This pod’s node is silent.</strong> Below is how it was <Age since={seen} /> ago.
        </p>
      )}
      <div class="stack">
        <section class="card pod-verdict" aria-label="Verdict" data-mark={markFor(pod.findings)}>
          <dl>
            <YesOrNo question="Pinned" answer={pod.pinned} />
            <YesOrNo question="Alone" answer={pod.alone} />
          </dl>
          <p>
            <Prose text={pod.message} subjects={pod.neighbours?.map(({ subject }) => subject)} node={pod.node} />
          </p>
        </section>
        {pod.containers.length > 0 && <Layers pod={pod} />}
        {node?.topology && pod.cpus && <PodMap pod={pod} node={node} load={pod.in_gap ? undefined : load} />}
        {pod.containers.some(({ running }) => running !== false) && <Neighbours pod={pod} />}
      </div>
      <aside class="stack">
        <Findings node={pod.node} findings={pod.findings} incomplete={pod.unchecked.length > 0} />
        <section class="card" aria-label="What changed last">
          <h2>What changed last</h2>
          <EventList events={pod.changes} empty="No change is on record." />
        </section>
        <NotChecked unchecked={pod.unchecked} />
      </aside>
    </div>
  );
}

/** A "no" is not red: most pods are not meant to be pinned, and only a finding says that something is wrong. */
function YesOrNo({ question, answer }: { question: string; answer: boolean | null }) {
  const word = answer === null ? "unknown" : answer ? "yes" : "no";
  return (
    <div data-answer={word}>
      <dt>{question}</dt>
      <dd>{word}</dd>
    </div>
  );
}
