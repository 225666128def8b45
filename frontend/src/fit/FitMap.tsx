import type { ContainerFit } from "../api/planning";
import type { NodeMap } from "../api/types";
import { parseCpus } from "../cpus/cpuset";
import { Legend, ToneKey } from "../cpus/Legend";
import { geometryOf } from "../fleet/map/geometry";
import { type Frame, planOf } from "../fleet/map/plan";
import { roleTones, TONES } from "../fleet/map/tones";
import { AsTable } from "../ui/AsTable";

const WIDTH = 340;
const HEIGHT = 120;
const DIGIT_WIDTH = 7;
// The owners' colours that stand out from the blue of held CPUs.
const OWNERS = [1, 3, 5, 4, 6];
const HEADINGS = ["CPU", "Now", "Would go to", "Place"];

/** What the tones of the CPUs that the pod would not get stand for. */
const STATES: Record<string, string> = {
  exclusive: "held",
  shared: "free",
  "reserved-solid": "reserved",
  mixed: "mixed",
};

function containerTone(index: number): string {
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
  const toneOf = (cpu: number) => TONES[usual[cpu] ?? 0] ?? "unknown";
  const granted = new Map(
    containers.flatMap(({ name, cpus }, index) => parseCpus(cpus ?? "").map((cpu) => [cpu, { name, index }] as const)),
  );
  const label = containers.flatMap(({ name, cpus }) => (cpus ? [`${name} on CPUs ${cpus}`] : [])).join("; ");
  const bottom = cells.reduce((lowest, { y }) => Math.max(lowest, y + height), 0);
  const isNumbered = width > DIGIT_WIDTH * Math.max(2, String(Math.max(0, ...granted.keys())).length);
  const rows = () =>
    placesOf(plan.root)
      .sort((a, b) => a.cpu - b.cpu)
      .map(({ cpu, place }) => [cpu, STATES[toneOf(cpu)] ?? toneOf(cpu), granted.get(cpu)?.name, place]);
  return (
    <div>
      <div class="fit-map" role="img" aria-label={label} style={{ width: WIDTH, height: bottom }}>
        {cells.map(({ cpu, x, y }) => {
          const grant = granted.get(cpu);
          return (
            <span
              key={cpu}
              data-tone={grant ? containerTone(grant.index) : toneOf(cpu)}
              data-granted={grant && cpu}
              title={grant ? `CPU ${cpu}, for ${grant.name}` : `CPU ${cpu}`}
              style={{ left: x, top: y, width, height }}
            >
              {grant && (isNumbered ? cpu : "•")}
            </span>
          );
        })}
      </div>
      <AsTable label="The map" headings={HEADINGS} rows={rows} />
    </div>
  );
}

/** `names` are the pod's containers in order, with null for one that gets no CPU of its own. */
export function FitLegend({ names, hasMixed }: { names: (string | null)[]; hasMixed: boolean }) {
  return (
    <Legend>
      {names.map((name, index) => name && <ToneKey key={name} tone={containerTone(index)} label={`for ${name}`} />)}
      {Object.entries(STATES).map(
        ([tone, label]) => (tone !== "mixed" || hasMixed) && <ToneKey key={tone} tone={tone} label={label} />,
      )}
    </Legend>
  );
}

function placesOf({ label, frames, cores }: Frame, outer: string[] = []): { cpu: number; place: string }[] {
  const labels = label ? [...outer, label] : outer;
  const place = labels.join(" · ");
  return [...frames.flatMap((frame) => placesOf(frame, labels)), ...cores.flat().map((cpu) => ({ cpu, place }))];
}
