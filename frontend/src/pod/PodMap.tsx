import { useMemo } from "preact/hooks";

import type { TrackedNode, PodDetail } from "../api/types";
import { unionOf } from "../cpus/cpuset";
import { type Load, loadOf } from "../cpus/load";
import { describeCpus } from "../node/cpuFacts";
import { Heatmap } from "../node/heatmap/Heatmap";
import { HeatmapLegend } from "../node/heatmap/HeatmapLegend";
import { holdersOf, useOwners } from "../node/owners";
import { CpuDetail } from "../node/panels/CpuDetail";
import { useFocus } from "../node/useFocus";

/** The node's map, with the pod's CPUs lit and only its findings marked. */
export function PodMap({ pod, node, load }: { pod: PodDetail; node: TrackedNode; load: Load | undefined }) {
  const cpus = useMemo(() => describeCpus({ ...node, findings: pod.findings }), [node, pod.findings]);
  const owners = useOwners(useMemo(() => [holdersOf(node)], [node]));
  const { selected, point } = useFocus();
  const detailed = selected?.kind === "cpu" ? cpus.get(Number(selected.id)) : undefined;
  return (
    <section class="card pod-map" aria-label="CPU map">
      <div class="toolbar">
        <h2>Where it may run</h2>
        <HeatmapLegend cpus={[...cpus.values()]} pools={node.pools} mode="owner" load={load} />
      </div>
      <Heatmap
        node={node}
        cpus={cpus}
        load={load}
        mode="owner"
        owners={owners}
        lit={{ cpus: unionOf([pod.cpus]), subjects: new Set() }}
        selected={selected}
        current={detailed?.cpu}
        point={point}
      />
      {node.topology && detailed && (
        <CpuDetail node={node} topology={node.topology} facts={detailed} percent={loadOf(load, detailed.cpu)} />
      )}
    </section>
  );
}
