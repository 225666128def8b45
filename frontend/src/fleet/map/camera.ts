/** Between the map's slots and the screen's device pixels. */
import type { Rect } from "./geometry";
import { type Block, type Placement, rowPitch, type Screen, type Size, slotOf } from "./placement";

export interface Point {
  x: number;
  y: number;
}

/** The point of the map that is in the middle of the screen, and a slot's width. At rest that is a whole number. */
export interface Camera extends Point {
  pitch: number;
}

/** A slot that is on the screen, with its corner. */
export interface Tile extends Point {
  name: string;
}

// In CSS pixels.
const WIDEST_AT_FIRST = 860;
const WIDEST = 3600;
const MARGIN = 12;

/** The screen without the margin that is kept around the map. */
export function within({ width, height, ratio }: Screen): Screen {
  return { width: Math.max(1, width - 2 * MARGIN * ratio), height: Math.max(1, height - MARGIN * ratio), ratio };
}

export function framing(area: Rect, screen: Screen): Camera {
  const room = within(screen);
  let pitch = Math.max(1, Math.floor(Math.min(WIDEST_AT_FIRST * screen.ratio, room.width / area.width)));
  while (pitch > 1 && rowPitch(pitch) * area.height > room.height) pitch--;
  return { x: area.x + area.width / 2, y: area.y + area.height / 2, pitch };
}

export function overview({ width, height }: Size, screen: Screen): Camera {
  return framing({ x: 0, y: 0, width, height }, screen);
}

export function limitedPitch(pitch: number, map: Size, screen: Screen): number {
  return Math.max(overview(map, screen).pitch, Math.min(WIDEST * screen.ratio, pitch));
}

/** The map cannot be pushed off the screen. */
export function confined({ x, y, pitch }: Camera, map: Size, screen: Screen): Camera {
  const room = within(screen);
  const held = (centre: number, whole: number, seen: number) =>
    seen >= whole ? whole / 2 : Math.max(seen / 2, Math.min(whole - seen / 2, centre));
  return {
    x: held(x, map.width, room.width / pitch),
    y: held(y, map.height, room.height / rowPitch(pitch)),
    pitch,
  };
}

/** What is under `point` stays there. */
export function zoomed(camera: Camera, pitch: number, point: Point, screen: Screen): Camera {
  return {
    x: camera.x + (point.x - screen.width / 2) * (1 / camera.pitch - 1 / pitch),
    y: camera.y + (point.y - screen.height / 2) * (1 / rowPitch(camera.pitch) - 1 / rowPitch(pitch)),
    pitch,
  };
}

/** A share of the way. The zoom is even to the eye, and a point that both cameras have in one place stays there. */
export function between(from: Camera, to: Camera, share: number): Camera {
  const pitch = from.pitch * (to.pitch / from.pitch) ** share;
  const along = (scale: (pitch: number) => number) => {
    const whole = 1 / scale(to.pitch) - 1 / scale(from.pitch);
    return Math.abs(whole) < 1e-9 ? share : (1 / scale(pitch) - 1 / scale(from.pitch)) / whole;
  };
  return { x: from.x + (to.x - from.x) * along(Number), y: from.y + (to.y - from.y) * along(rowPitch), pitch };
}

export function onScreen({ x, y }: Point, camera: Camera, screen: Screen): Point {
  return {
    x: Math.round(screen.width / 2 + (x - camera.x) * camera.pitch),
    y: Math.round(screen.height / 2 + (y - camera.y) * rowPitch(camera.pitch)),
  };
}

export function tilesInView(blocks: Block[], camera: Camera, screen: Screen): Tile[] {
  const [across, down] = [camera.pitch, rowPitch(camera.pitch)];
  const tiles: Tile[] = [];
  for (const { left, top, columns, names } of blocks) {
    const corner = onScreen({ x: left, y: top }, camera, screen);
    const firstColumn = Math.max(0, Math.floor(-corner.x / across));
    const endColumn = Math.min(columns, Math.ceil((screen.width - corner.x) / across));
    const endRow = Math.min(names.length / columns, Math.ceil((screen.height - corner.y) / down));
    for (let row = Math.max(0, Math.floor(-corner.y / down)); row < endRow; row++) {
      for (let column = firstColumn; column < endColumn; column++) {
        const name = names[row * columns + column];
        if (name) tiles.push({ name, x: corner.x + Math.round(column * across), y: corner.y + Math.round(row * down) });
      }
    }
  }
  return tiles;
}

/** The node whose slot's middle is nearest to a point of the map, among those that `accepts` takes. */
export function nearest(
  placement: Placement,
  to: Point,
  accepts: (offset: Point) => boolean = () => true,
): string | null {
  let best: { name: string | null; distance: number } = { name: null, distance: Infinity };
  for (const name of placement.slots.keys()) {
    const slot = slotOf(placement, name);
    const offset = slot && { x: slot.x + 0.5 - to.x, y: slot.y + 0.5 - to.y };
    const distance = offset && accepts(offset) ? Math.hypot(offset.x, offset.y) : Infinity;
    if (distance < best.distance) best = { name, distance };
  }
  return best.name;
}

/**
 * For the address: how many slots wide the view is, and where its middle is from a node's. So it shows the same node on
 * another screen, where the slots are others.
 */
export function formatView(camera: Camera, placement: Placement, screen: Screen): string | null {
  const name = camera.pitch > overview(placement, screen).pitch ? nearest(placement, camera) : null;
  const slot = name === null ? undefined : slotOf(placement, name);
  if (!slot) return null;
  const numbers = [screen.width / camera.pitch, camera.x - slot.x - 0.5, camera.y - slot.y - 0.5];
  return [name, ...numbers.map((number) => Number(number.toFixed(3)))].join(":");
}

/** A name alone is that node from near. Null for a view that cannot be shown. */
export function parseView(view: string | null, placement: Placement, screen: Screen): Camera | null {
  const [name = "", ...numbers] = view?.split(":") ?? [];
  const [across = 1.5, right = 0, down = 0] = numbers.map(Number);
  const slot = slotOf(placement, name);
  if (!slot || !(across > 0) || !Number.isFinite(right + down)) return null;
  const pitch = Math.round(limitedPitch(screen.width / across, placement, screen));
  return confined({ x: slot.x + 0.5 + right, y: slot.y + 0.5 + down, pitch }, placement, screen);
}
