import type { ContainerVerdict, TrackedFinding, PodDetail } from "../api/types";
import { markFor } from "../findings/findings";
import { Asked, GrantDetails, Throttling } from "../node/containers/cells";
import { CpuList } from "../node/containers/CpuList";
import { formatNumber } from "../ui/format";
import { Unknown } from "../ui/Unknown";

const LAYERS = {
  Asked: "by the pod",
  Declared: "by its CPU manager",
  Enforced: "by its cgroup",
  Affinity: "of its threads",
  Used: "CPUs, last minute",
  Throttled: "of its periods",
};
const NUMBERS = ["Asked", "Used", "Throttled"];

export function Layers({ pod }: { pod: PodDetail }) {
  return (
    <section class="card containers listing" aria-label="Layers">
      <table class="stacked">
        <thead>
          <tr>
            <th>Container</th>
            {Object.entries(LAYERS).map(([layer, meaning]) => (
              <th key={layer} class={NUMBERS.includes(layer) ? "number" : undefined}>
                <b>{layer}</b>
                <small>{meaning}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {pod.containers.map((container) => (
            <Row key={container.subject} container={container} findings={pod.findings} />
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Row({ container, findings }: { container: ContainerVerdict; findings: TrackedFinding[] }) {
  const { subject, kind, pinned, reason, usage, quota_cpus, after_reload, enforced } = container;
  const markOf = (...codes: string[]) =>
    markFor(findings.filter(({ code, subjects }) => codes.includes(code) && subjects.includes(subject)));
  return (
    <tr data-subject={subject}>
      <th scope="row">
        <b>{container.name ?? subject}</b> {kind && kind !== "app" && <span class="badge">{kind}</span>}
        <small>{pinned ? "Pinned" : `${pinned === false ? "Not pinned" : "Unknown"}: ${reason ?? ""}`}</small>
      </th>
      <Asked container={container} />
      <td data-heading="Declared">
        {container.exclusive === false && container.declared === null && container.pool === null ? (
          <span class="muted">nothing</span>
        ) : (
          <CpuList cpus={container.declared} />
        )}
        <GrantDetails container={container} />
      </td>
      {container.running === false ? (
        <td colSpan={4} class="muted">
          Not running
        </td>
      ) : (
        <>
          <td class="enforced" data-heading="Enforced" data-mark={markOf("cpuset-drift")}>
            <CpuList cpus={enforced} />
            {after_reload !== null && after_reload !== enforced && (
              <small>
                after a reload <CpuList cpus={after_reload} />
              </small>
            )}
          </td>
          <td class="affinity" data-heading="Affinity" data-mark={markOf("affinity-drift", "affinity-inherited")}>
            <CpuList cpus={container.affinity} />
          </td>
          <td class="number" data-heading="Used">
            {usage?.cpus_used == null ? <Unknown /> : usage.cpus_used.toFixed(2)}
            {quota_cpus !== null && <small>quota {formatNumber(quota_cpus)}</small>}
          </td>
          <Throttling usage={usage} />
        </>
      )}
    </tr>
  );
}
