/** What says where on the map one is. It is pinned to the top of the screen once its own place has left it. */
import { formatNumber } from "../../ui/format";
import { type Camera, onScreen, type Tile } from "./camera";
import type { Pen } from "./pen";
import { rowPitch, type Screen } from "./placement";
import type { Scene } from "./scene";
import type { TileParts } from "./tile";

// In CSS pixels.
const LOWEST = 12;
const FONT = 13.5;
const MARGIN = 8;

export function drawHeadings(pen: Pen, { placement }: Scene, camera: Camera, screen: Screen, mayPin: boolean): void {
  const { ratio } = screen;
  const room = placement.heading * rowPitch(camera.pitch);
  if (room < LOWEST * ratio) return;
  const size = Math.min(room * 0.6, FONT * ratio);
  for (const { label, left, top, span, columns, names } of placement.blocks) {
    const corner = onScreen({ x: left, y: top }, camera, screen);
    const [x, right] = [Math.max(MARGIN * ratio, corner.x), corner.x + span * camera.pitch];
    const bottom = corner.y + (names.length / columns) * rowPitch(camera.pitch);
    if (right < 0 || corner.x > screen.width || bottom < 4 * size || corner.y - room > screen.height) continue;
    if (corner.y < size) {
      if (mayPin) drawPill(pen, label, corner.x, right, ratio);
      continue;
    }
    const [y, count] = [corner.y - size * 0.72, formatNumber(names.filter(Boolean).length)];
    pen.font(size, 600);
    const used = pen.text(label, x, y, pen.palette("text"), right - x) + size * 0.45;
    pen.font(size * 0.92);
    if (x + used + pen.widthOf(count) < right) pen.text(count, x + used, y, pen.palette("muted"));
  }
}

export function drawPinnedNames(pen: Pen, { fleet }: Scene, tiles: Tile[], parts: TileParts, screen: Screen): void {
  for (const { name, x, y } of tiles) {
    const isNameless = y + parts.body.x < 0 || (x < -parts.width / 3 && y < screen.height / 4);
    if (!isNameless || y + parts.height < screen.height / 4) continue;
    drawPill(pen, fleet.nodes.get(name)?.simulated ? `${name} · simulated` : name, x, x + parts.width, screen.ratio);
  }
}

function drawPill(pen: Pen, text: string, left: number, right: number, ratio: number): void {
  const [size, margin] = [FONT * ratio, MARGIN * ratio];
  const x = Math.max(0, left) + margin;
  pen.font(size, 600);
  const room = Math.min(pen.widthOf(text), right - x - 3 * margin);
  if (room < Math.min(3 * size, pen.widthOf(text))) return;
  const pill = [x, margin, room + 2 * margin, size * 1.8, size * 0.5] as const;
  pen.box(...pill, pen.palette("surface"));
  pen.border(...pill, pen.palette("line-strong"), ratio);
  pen.text(text, x + margin, margin + size * 0.92, pen.palette("text"), room);
}
