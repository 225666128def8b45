import type { ContainerFit } from "../api/planning";
import type { NodeMap } from "../api/types";
import { parseCpus } from "../cpus/cpuset";
import { geometryOf } from "../fleet/map/geometry";
import { planOf } from "../fleet/map/plan";
import { roleTones, TONES } from "../fleet/map/tones";

const WIDTH = 340;
const HEIGHT = 120;
const SMALLEST_NUMBERED = 15;
// The owners' colours that stand out from the blue of held CPUs.
const OWNERS = [1, 3, 5, 4, 6];

export function containerTone(index: number): string {
  return `owner-${OWNERS[index % OWNERS.length]}`;
}

/** A node's CPUs, with those that the pod would get. A later container is drawn over the init container it follows. */
export function FitMap({ map, containers }: { map: NodeMap; containers: ContainerFit[] }) {
  const plan = planOf(map);
  const { width, height, cells } = geometryOf(plan, {
    width: WIDTH,
    height: HEIGHT,
    ratio: 1,
    largest: 24,
    labels: 0,
    filling: 0,
  });
  const usual = roleTones(plan, map);
  const granted = new Map(
    containers.flatMap(({ name, cpus }, index) => parseCpus(cpus ?? "").map((cpu) => [cpu, { name, index }] as const)),
  );
  const label = containers.flatMap(({ name, cpus }) => (cpus ? [`${name} on CPUs ${cpus}`] : [])).join("; ");
  const bottom = cells.reduce((lowest, { y }) => Math.max(lowest, y + height), 0);
  return (
    <div class="fit-map" role="img" aria-label={label} style={{ width: WIDTH, height: bottom }}>
      {cells.map(({ cpu, x, y }) => {
        const grant = granted.get(cpu);
        return (
          <span
            key={cpu}
            data-tone={grant ? containerTone(grant.index) : TONES[usual[cpu] ?? 0]}
            data-granted={grant && cpu}
            title={grant ? `CPU ${cpu}, for ${grant.name}` : `CPU ${cpu}`}
            style={{ left: x, top: y, width, height }}
          >
            {grant && (width >= SMALLEST_NUMBERED ? cpu : "•")}
          </span>
        );
      })}
    </div>
  );
}
