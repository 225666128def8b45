import type { ContainerFit } from "../api/planning";
import type { NodeMap } from "../api/types";
import { parseCpus } from "../cpus/cpuset";
import { layOutMap } from "../fleet/mapLayout";
import { mapTones } from "../fleet/mapTones";

const WIDTH = 340;
const HEIGHT = 120;
const SCALE = 1.7;
const SMALLEST_NUMBERED = 15;
// The owners' colours that stand out from the blue of held CPUs.
const OWNERS = [1, 3, 5, 4, 6];

export function containerTone(index: number): string {
  return `owner-${OWNERS[index % OWNERS.length]}`;
}

/** A node's CPUs, with those that the pod would get. A later container is drawn over the init container it follows. */
export function FitMap({ map, containers }: { map: NodeMap; containers: ContainerFit[] }) {
  const { size, cells } = layOutMap(map.groups, WIDTH, HEIGHT, SCALE);
  const usual = mapTones(map, "role", undefined);
  const granted = new Map(
    containers.flatMap(({ name, cpus }, index) => parseCpus(cpus ?? "").map((cpu) => [cpu, { name, index }] as const)),
  );
  const label = containers.flatMap(({ name, cpus }) => (cpus ? [`${name} on CPUs ${cpus}`] : [])).join("; ");
  const height = cells.reduce((lowest, { y }) => Math.max(lowest, y + size), 0);
  return (
    <div class="fit-map" role="img" aria-label={label} style={{ width: WIDTH, height }}>
      {cells.map(({ cpu, x, y }) => {
        const grant = granted.get(cpu);
        return (
          <span
            key={cpu}
            data-tone={grant ? containerTone(grant.index) : usual(cpu)}
            data-granted={grant && cpu}
            title={grant ? `CPU ${cpu}, for ${grant.name}` : `CPU ${cpu}`}
            style={{ left: x, top: y, width: size, height: size }}
          >
            {grant && (size >= SMALLEST_NUMBERED ? cpu : "•")}
          </span>
        );
      })}
    </div>
  );
}
