import { useEffect, useState } from "preact/hooks";

import type { Load } from "../cpus/load";
import { formatNumber } from "../ui/format";
import { useNearScreen } from "../ui/useNearScreen";
import { useWidth } from "../ui/useWidth";
import type { FleetMode } from "./mapTones";
import { NodeTile } from "./NodeTile";
import { usePalette } from "../ui/palette";
import type { Match } from "./search";

// Tiles are added as the user scrolls, so that thousands of nodes cost no more to open than hundreds.
const BATCH = 300;
const NARROWEST_TILE = 132;
const GAP = 8;
/** A tile's padding and border, on both sides. */
const TILE_INSET = 18;

interface Props {
  /** A new search starts again from the first batch. */
  query: string;
  matches: Match[];
  loads: ReadonlyMap<string, Load>;
  mode: FleetMode;
}

export function NodeGrid({ query, matches, loads, mode }: Props) {
  const [list, width] = useWidth<HTMLUListElement>();
  const [grown, setGrown] = useState({ query, limit: BATCH });
  const limit = grown.query === query ? grown.limit : BATCH;
  const palette = usePalette();
  const columns = Math.max(1, Math.floor((width + GAP) / (NARROWEST_TILE + GAP)));
  const mapWidth = Math.max(1, Math.floor((width + GAP) / columns) - GAP - TILE_INSET);

  return (
    <>
      <ul ref={list} class="tiles" style={{ gap: GAP, gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}>
        {matches.slice(0, limit).map(({ node, pod }) => (
          <NodeTile
            key={node.name}
            node={node}
            pod={pod}
            load={loads.get(node.name)}
            mode={mode}
            palette={palette}
            mapWidth={mapWidth}
          />
        ))}
      </ul>
      {matches.length > limit && (
        <More key={limit} left={matches.length - limit} onMore={() => setGrown({ query, limit: limit + BATCH })} />
      )}
    </>
  );
}

function More({ left, onMore }: { left: number; onMore: () => void }) {
  const [button, near] = useNearScreen<HTMLButtonElement>();
  useEffect(() => {
    if (near) onMore();
  }, [near, onMore]);
  return (
    <button ref={button} type="button" class="text-button more-nodes" onClick={onMore}>
      Show more ({formatNumber(left)} left)
    </button>
  );
}
