import { memo } from "preact/compat";
import { useMemo } from "preact/hooks";

import type { NodeSummary } from "../api/types";
import { countCpus } from "../cpus/cpuset";
import { lastHeard, type Load, meanLoad } from "../cpus/load";
import { isAccepted, isOpen, isSilent } from "../findings/findings";
import { MarkIcon } from "../findings/MarkIcon";
import { Age } from "../live/Age";
import { Link } from "../routing/Link";
import { nodeUrl } from "../routing/routes";
import { plural } from "../ui/format";
import { useNearScreen } from "../ui/useNearScreen";
import { isBlank } from "./attention";
import type { FleetMode } from "./mapTones";
import { MAP_HEIGHT, MiniMap } from "./MiniMap";
import type { Palette } from "../ui/palette";
import type { Match } from "./search";
import { SimulatedTag } from "./SimulatedTag";

interface Props extends Match {
  load: Load | undefined;
  mode: FleetMode;
  palette: Palette;
  mapWidth: number;
}

export const NodeTile = memo(function NodeTile({ node, pod, load, mode, palette, mapWidth }: Props) {
  // Only tiles near the screen hold a canvas, which bounds both memory and drawing.
  const [item, near] = useNearScreen<HTMLLIElement>();
  const silent = node.has_agent && (node.in_gap || isSilent(node));
  const managers = node.managers.map(({ name }) => name).filter((name) => name !== "kubelet");
  const tags = node.deleted ? ["removed", ...managers] : managers;
  const open = useMemo(() => node.findings.filter(isOpen), [node.findings]);
  const blank = isBlank(node);
  const shownLoad = mode === "load" && !silent ? load : undefined;
  return (
    <li ref={item}>
      <Link
        class="tile"
        href={nodeUrl(node.name, { container: pod })}
        title={[node.name, ...new Set(node.findings.map((finding) => finding.title))].join("\n")}
        data-node={node.name}
        data-mark={node.severity}
        data-silent={silent || undefined}
        data-gap={blank || undefined}
      >
        <span class="tile-head">
          <span class="tile-name">{node.name}</span>
          {node.severity ? (
            <MarkIcon mark={node.severity} />
          ) : (
            node.findings.some(isAccepted) && <MarkIcon mark="accepted" />
          )}
          {node.simulated && <SimulatedTag />}
        </span>
        <span class={blank ? "tile-map hatched" : "tile-map"} style={{ height: MAP_HEIGHT }}>
          {!node.map && !blank && <span class="unknown">{node.has_agent ? "topology unknown" : "no agent"}</span>}
          {node.map && near && (
            <MiniMap map={node.map} findings={open} load={shownLoad} mode={mode} palette={palette} width={mapWidth} />
          )}
        </span>
        <span class="tile-foot">
          {silent || blank ? (
            <>
              {blank ? "no data" : "silent"} for <Age since={lastHeard(node, load)} />
            </>
          ) : (
            (pod ?? caption(node, mode, load))
          )}
        </span>
        {tags.length > 0 && <span class="tile-tags">{tags.join(" · ")}</span>}
      </Link>
    </li>
  );
});

function caption({ online, capacity, has_agent, pods }: NodeSummary, mode: FleetMode, load: Load | undefined): string {
  if (!has_agent) return plural(pods.length, "pod");
  const size = online === null ? "CPUs unknown" : plural(countCpus(online), "CPU");
  if (mode === "load") {
    const mean = meanLoad([load]);
    return mean === null ? "load unknown" : `${size} · ${mean}%`;
  }
  if (!capacity) return size;
  return capacity.free === null ? "free CPUs unknown" : `${size} · ${capacity.free} free`;
}
