import { hasCpu } from "../../cpus/cpuset";
import { loadOf } from "../../cpus/load";
import { isAccepted, markedCpus, worstFirst } from "../../findings/findings";
import { MarkIcon } from "../../findings/MarkIcon";
import { dashboardTime } from "../../live/clock";
import { absenceOf, captionOf, holderOf, tagsOf } from "../captions";
import { type FleetNode, isUnheard } from "../fleet";
import { SimulatedTag } from "../SimulatedTag";
import type { Point } from "./camera";
import type { Screen } from "./placement";
import type { Scene } from "./scene";

const FINDINGS_LISTED = 4;
const OFFSET = 14;

interface Props {
  scene: Scene;
  node: FleetNode;
  cpu: number | null;
  point: Point;
  screen: Screen;
}

/** It lies on the side of the point that has more room. */
export function Tooltip({ scene, node, cpu, point, screen }: Props) {
  const { fleet } = scene;
  const mean = isUnheard(node) ? null : (fleet.means.get(node.name) ?? null);
  const facts = [
    node.map
      ? captionOf(node, scene.mode === "free" ? "free" : "role", mean, scene.at ?? dashboardTime())
      : absenceOf(node),
    ...(mean === null ? [] : [`${mean}% load`]),
    ...tagsOf(node),
  ];
  const findings = worstFirst(node.findings.filter((one) => cpu === null || !markedCpus(one) || hasCpu(one.cpus, cpu)));
  const percent = cpu === null || isUnheard(node) ? null : loadOf(fleet.loads.get(node.name), cpu);
  const from = (at: number, room: number) => Math.min(at, room - at) / screen.ratio + OFFSET;
  const style = {
    [point.x < screen.width / 2 ? "left" : "right"]: from(point.x, screen.width),
    [point.y < screen.height / 2 ? "top" : "bottom"]: from(point.y, screen.height),
  };
  return (
    <div class="map-tip" role="tooltip" style={style}>
      <b>{node.name}</b> {node.simulated && <SimulatedTag />}
      <p class="muted">{facts.join(" · ")}</p>
      {cpu !== null && (
        <p>
          <b>CPU {cpu}</b> · {holderOf(fleet, node, cpu)}
          {percent !== null && ` · ${percent}%`}
        </p>
      )}
      {findings.slice(0, FINDINGS_LISTED).map((finding) => (
        <p key={finding.code + finding.key}>
          <MarkIcon mark={isAccepted(finding) ? "accepted" : finding.severity} /> {finding.title}
        </p>
      ))}
      {findings.length > FINDINGS_LISTED && <p class="muted">and {findings.length - FINDINGS_LISTED} more</p>}
    </div>
  );
}
