import { memo } from "preact/compat";

import { dashboardTime } from "../../live/clock";
import { Link } from "../../routing/Link";
import { nodeUrl } from "../../routing/routes";
import { describeTile } from "../captions";
import type { FleetNode } from "../fleet";
import type { Tile } from "./camera";
import type { Screen } from "./placement";
import { isDimmed, type Scene } from "./scene";
import type { TileParts } from "./tile";

interface Props {
  scene: Scene;
  tiles: Tile[];
  parts: TileParts;
  screen: Screen;
}

/** An unseen link over each named tile, so that a tile can be opened in a new tab, copied, or read out. */
export function TileLinks({ scene, tiles, parts, screen }: Props) {
  return (
    <>
      {tiles.map(({ name, x, y }) => {
        const node = scene.fleet.nodes.get(name);
        // Only the part that is on the screen, or the browser would scroll to the rest.
        const [left, top] = [Math.max(0, x), Math.max(0, y)];
        const [right, bottom] = [Math.min(screen.width, x + parts.width), Math.min(screen.height, y + parts.height)];
        const box = [left, top, right - left, bottom - top].map((length) => length / screen.ratio).join();
        const pod = scene.matches?.get(name)?.pod ?? null;
        return node && <TileLink key={name} {...{ node, box, pod }} at={scene.at} dimmed={isDimmed(scene, node)} />;
      })}
    </>
  );
}

interface LinkProps {
  node: FleetNode;
  /** Left, top, width and height, as text so that it compares equal. */
  box: string;
  pod: string | null;
  at: number | null;
  dimmed: boolean;
}

const TileLink = memo(function TileLink({ node, box, pod, at, dimmed }: LinkProps) {
  const [left, top, width, height] = box.split(",").map(Number);
  return (
    <Link
      class="tile-link"
      href={nodeUrl(node.name, { container: pod })}
      tabIndex={-1}
      data-node={node.name}
      data-mark={node.severity}
      data-dimmed={dimmed || undefined}
      style={{ left, top, width, height }}
    >
      <span class="unseen">{describeTile(node, at ?? dashboardTime())}</span>
    </Link>
  );
});
