import type { Container, ContainerUsage } from "../../api/types";
import { formatNumber } from "../../ui/format";
import { Unknown } from "../../ui/Unknown";
import { CpuList } from "./CpuList";
import type { Row } from "./rows";

const WITHOUT_FINDING = {
  within: "part of declared",
  "by-affinity": "CMK pins by affinity",
  differs: "other than declared",
};

export function Asked({ container: { asked, admitted } }: { container: Container }) {
  return (
    <td class="number asked" data-heading="Asked">
      {asked === null ? <Unknown /> : asked === 0 ? <span class="muted">none</span> : formatNumber(asked)}
      {admitted !== null && admitted !== asked && (
        <small title="The kubelet has not admitted this resize">{formatNumber(admitted)} admitted</small>
      )}
    </td>
  );
}

export function Declared({ row }: { row: Row }) {
  return row.unpinned ? <span class="muted">not pinned</span> : <CpuList cpus={row.container.declared} />;
}

/** What the declared set alone does not say. */
export function GrantDetails({ container: { declared, owned, baseline, memory_nodes } }: { container: Container }) {
  return (
    <>
      {owned && owned !== declared && (
        <small title="The part that no other pod may use">
          owns <CpuList cpus={owned} />
        </small>
      )}
      {baseline && baseline !== owned && (
        <small title="Promised at first admission">
          promised <CpuList cpus={baseline} />
        </small>
      )}
      {memory_nodes?.length ? <small>memory on NUMA {memory_nodes.join(", ")}</small> : null}
    </>
  );
}

export function Enforced({ row: { container, agreement, driftMark } }: { row: Row }) {
  const differs = agreement !== null && agreement !== "matches";
  return (
    <td class="enforced" data-heading="Enforced" data-agreement={agreement} data-mark={differs ? driftMark : null}>
      <CpuList cpus={container.enforced} />
      {agreement === "matches" && (
        <span class="tick" role="img" aria-label="as declared" title="As declared, among the online CPUs">
          ✓
        </span>
      )}
      {differs && (
        <small>{driftMark === "settling" ? "settling" : driftMark ? "≠ declared" : WITHOUT_FINDING[agreement]}</small>
      )}
    </td>
  );
}

export function Throttling({ usage }: { usage: ContainerUsage | null }) {
  const percent = usage?.throttled_percent ?? null;
  const total = usage?.throttled_seconds ?? null;
  return (
    <td
      class="number"
      data-heading="Throttled"
      title={total === null ? undefined : `${total.toFixed(1)} s in all since it started`}
    >
      {percent === null ? <Unknown /> : percent > 0 && percent < 1 ? "<1%" : `${Math.round(percent)}%`}
    </td>
  );
}
