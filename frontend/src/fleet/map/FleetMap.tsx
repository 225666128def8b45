import "./map.css";

import { type MutableRef, useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { dashboardTime } from "../../live/clock";
import { navigate, useLocation } from "../../routing/location";
import { keepingTime, nodeUrl } from "../../routing/routes";
import { ShownMoment } from "../../time/shown";
import type { ShownMap } from "../../view/pictures";
import { describeTile } from "../captions";
import type { Fleet } from "../fleet";
import { type Camera, framing, onScreen, type Point, type Tile, tilesInView, within } from "./camera";
import { contains, geometryOf } from "./geometry";
import { pointIn } from "./gestures";
import { KEY_HELP, middleOf, pressKey, ZOOM_STEP } from "./keys";
import { areaOf, type Placement, placeNodes, type Screen } from "./placement";
import { planOf } from "./plan";
import type { Scene } from "./scene";
import { DETAIL_FROM, type TileParts, tileParts } from "./tile";
import { TileLinks } from "./TileLinks";
import { Tooltip } from "./Tooltip";
import { useScreen } from "./useScreen";
import { useViewer } from "./useViewer";

/** In CSS pixels: the width that a click on a nameless tile zooms to, and the smallest CPU that can be pointed at. */
const READABLE_TILE = 170;
const POINTABLE_CPU = 9;

type Props = Omit<Scene, "placement" | "at"> & {
  /** The nodes that get a slot. They may lag behind `fleet`, since looking for newcomers takes time. */
  members: Fleet["nodes"];
  groupBy: string;
  /** Gets the nodes that are drawn or described in detail. */
  onDetail: (names: string[]) => void;
  /** Is given the map, so that it can be saved. */
  shown: MutableRef<ShownMap | undefined>;
};

export function FleetMap({ fleet, mode, owners, matches, isMixed, members, groupBy, onDetail, shown }: Props) {
  const [frame, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const [at, url, screen] = [useContext(ShownMoment), useLocation(), useScreen(frame)];
  const last = useRef<Placement>();
  const placement = (last.current = useMemo(
    () => (screen ? placeNodes(members, groupBy, within(screen), last.current) : undefined),
    [members, groupBy, screen],
  ));
  const scene = useMemo(
    () => (placement ? { fleet, placement, mode, owners, matches, at, isMixed } : null),
    [fleet, placement, mode, owners, matches, at, isMixed],
  );

  const [pointer, setPointer] = useState<Point | null>(null);
  const [chosen, setChosen] = useState<string | null>(null);
  const [hovered, setHovered] = useState<string | null>(null);
  const [viewer, camera] = useViewer(canvas, scene, screen, hovered ?? chosen);
  useShown(shown, viewer);
  const parts = camera && screen && tileParts(camera.pitch, screen.ratio);
  const tiles = useTiles(placement, camera, screen);
  const pointed = scene && parts && pointer && pointedAt(pointer, tiles, parts, scene);
  useOnChange(pointed?.name ?? null, setHovered);

  const isNear = camera && screen && camera.pitch >= DETAIL_FROM * screen.ratio;
  const inDetail = camera && (isNear ? tiles.map(({ name }) => name).join() : pointed?.cpu == null ? "" : pointed.name);
  useDetail(inDetail, onDetail);

  function onKeyDown(event: KeyboardEvent) {
    if (!viewer || !placement || !screen) return;
    if (event.key === "Enter" && chosen) {
      navigate(keepingTime(nodeUrl(chosen, { container: matches?.get(chosen)?.pod ?? null }), url));
    }
    const next = pressKey(event, chosen, { viewer, placement, screen });
    if (next === undefined) return;
    event.preventDefault();
    setChosen(next);
    setPointer(null);
  }

  function zoomToTile(event: MouseEvent) {
    const tile = scene && parts && frame.current && pointedAt(pointIn(frame.current, event), tiles, parts, scene);
    const middle = placement && middleOf(placement, tile?.name ?? null);
    if (!middle || !screen || !tile) return;
    viewer?.flyTo({ ...middle, pitch: READABLE_TILE * screen.ratio });
    setChosen(tile.name);
    setPointer(null);
  }

  function zoomToMatches() {
    const area = placement && matches && areaOf(placement, matches.keys());
    if (area && screen) viewer?.flyTo(framing(area, screen));
  }

  const told = fleet.nodes.get(pointed?.name ?? chosen ?? "");
  const middle = placement && middleOf(placement, chosen);
  const point = pointed ? pointer : middle && camera && screen && onScreen(middle, camera, screen);
  return (
    <div class="fleet-map">
      <div
        ref={frame}
        class="map-frame"
        role="application"
        aria-label="Map of the fleet"
        aria-describedby="map-keys"
        tabIndex={0}
        data-zoomed={viewer?.isZoomed || undefined}
        data-moving={camera ? undefined : true}
        onKeyDown={onKeyDown}
        onBlur={() => setChosen(null)}
        onPointerMove={(event) => setPointer(event.buttons ? null : pointIn(event.currentTarget, event))}
        onPointerLeave={() => setPointer(null)}
      >
        <canvas
          ref={canvas}
          class="fleet-canvas"
          aria-hidden="true"
          style={screen ? { width: screen.width / screen.ratio, height: screen.height / screen.ratio } : {}}
          onClick={zoomToTile}
        />
        {scene && screen && parts?.isNamed && <TileLinks {...{ scene, tiles, parts, screen }} />}
        {scene && screen && told && point && (
          <Tooltip node={told} cpu={pointed?.cpu ?? null} {...{ scene, point, screen }} />
        )}
      </div>
      <p id="map-keys" class="map-keys">
        {KEY_HELP}
      </p>
      <p class="unseen" aria-live="polite">
        {told && !pointed && describeTile(told, at ?? dashboardTime())}
      </p>
      <div class="map-zoom" role="group" aria-label="Zoom">
        {Boolean(matches?.size) && (
          <button type="button" onClick={zoomToMatches}>
            Matches
          </button>
        )}
        <button type="button" aria-label="Zoom out" onClick={() => viewer?.zoomBy(1 / ZOOM_STEP)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => viewer?.zoomBy(ZOOM_STEP)}>
          +
        </button>
        <button type="button" onClick={() => viewer?.flyTo()}>
          All
        </button>
      </div>
    </div>
  );
}

// In the component these would keep the whole fleet of the render in which they last ran.

function useTiles(placement: Placement | undefined, camera: Camera | null, screen: Screen | null): Tile[] {
  return useMemo(
    () => (camera && placement && screen ? tilesInView(placement.blocks, camera, screen) : []),
    [camera, placement, screen],
  );
}

function useShown(shown: Props["shown"], map: ShownMap | undefined): void {
  useLayoutEffect(() => {
    shown.current = map;
    return () => (shown.current = undefined);
  }, [shown, map]);
}

function useOnChange(name: string | null, tell: (name: string | null) => void): void {
  useEffect(() => tell(name), [name, tell]);
}

/** `names` has commas between them, and is null while the camera moves. */
function useDetail(names: string | null, onDetail: Props["onDetail"]): void {
  useEffect(() => {
    if (names !== null) onDetail(names ? names.split(",") : []);
  }, [names, onDetail]);
}

function pointedAt(point: Point, tiles: Tile[], parts: TileParts, { fleet }: Scene) {
  // A pixel more, so that the gaps between small tiles are not missed.
  const tile = tiles.find(({ x, y }) => contains({ x, y, width: parts.width + 1, height: parts.height + 1 }, point));
  if (!tile) return null;
  const map = parts.isNamed && fleet.nodes.get(tile.name)?.map;
  const geometry = map && geometryOf(planOf(map), parts.body);
  const inBody = { x: point.x - tile.x - parts.body.x, y: point.y - tile.y - parts.body.y };
  const cells = geometry && geometry.width >= POINTABLE_CPU * parts.ratio ? geometry.cells : [];
  return { name: tile.name, cpu: cells.find((cell) => contains(cell, inBody))?.cpu ?? null };
}
