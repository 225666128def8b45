/** What is drawn around a node's CPUs, and around its group. */
import { dashboardTime } from "../../live/clock";
import { absenceOf, captionOf, tagsOf } from "../captions";
import { type FleetNode, isUnheard } from "../fleet";
import type { Point } from "./camera";
import { markOf, type Pen } from "./pen";
import { isDimmed, type Scene } from "./scene";
import type { TileParts } from "./tile";

const DIMMED_ALPHA = 0.3;

export function radiusOf({ width, ratio }: TileParts): number {
  return Math.min(12 * ratio, width * 0.055);
}

export function drawCard(pen: Pen, scene: Scene, node: FleetNode, { x, y }: Point, parts: TileParts): void {
  const { context, palette } = pen;
  const { width, height, ratio, body, font } = parts;
  const dimmed = isDimmed(scene, node);
  const mark = markOf(node);
  const alarm = mark === "critical" ? mark : mark === "warning" ? "warning-fill" : null;
  const edge = alarm ?? (scene.matches && !dimmed ? "accent" : isUnheard(node) ? "muted" : "line");
  const line = Math.round((alarm || edge === "accent" ? (width < 100 * ratio ? 1.4 : 2) : 1) * ratio);
  context.globalAlpha = dimmed ? DIMMED_ALPHA : 1;
  if (isUnheard(node)) context.setLineDash([4 * ratio, 3 * ratio]);
  pen.border(x, y, width, height, radiusOf(parts), palette(edge), line);
  if (isUnheard(node)) context.setLineDash([]);

  const left = x + body.x;
  if (parts.isNamed) {
    const middle = y + body.x + font * 0.52;
    let right = left + body.width;
    if (mark && parts.foot) pen.mark(mark, (right -= font * 1.1), middle - font * 0.58, font * 1.1);
    pen.font(font, 600);
    // Where all are simulated the page says so, and the name needs the room more.
    const hasRoom = scene.isMixed || pen.widthOf(node.name) + 2.4 * font < right - left;
    if (node.simulated && parts.foot && hasRoom) {
      pen.font(font * 0.82);
      pen.text("sim", (right -= pen.widthOf("sim") + (mark ? font * 0.35 : 0)), middle, palette("simulated"));
    }
    pen.font(font, parts.foot ? 600 : 400);
    const room = right - left - (parts.foot ? font * 0.3 : 0);
    pen.text(shortened(pen, node.name, room), left, middle, palette(parts.foot ? "text" : "text-soft"), room, "end");
  }
  if (parts.isNamed && !node.map) {
    pen.font(font * 0.88);
    pen.text(absenceOf(node), left, y + body.y + body.height / 2, palette("muted"), body.width);
  }
  if (parts.foot) {
    pen.font(font * 0.88);
    const middle = y + height - body.x - font * 0.36;
    const pod = scene.matches?.get(node.name)?.pod;
    const caption = captionOf(node, scene.mode, scene.fleet.means.get(node.name), scene.at ?? dashboardTime(), pod);
    const used = pen.text(caption, left, middle, palette(isUnheard(node) && alarm ? "warning" : "muted"), body.width);
    const tags = tagsOf(node).join(" · ");
    if (tags && used + font + pen.widthOf(tags) <= body.width) {
      pen.text(tags, left + body.width - pen.widthOf(tags), middle, palette("text-soft"));
    }
  }
  context.globalAlpha = 1;
}

/** Names differ at the end of their first part. So the domain goes first, and then words from the front. */
function shortened(pen: Pen, name: string, room: number): string {
  if (pen.widthOf(name) <= room) return name;
  let rest = /^[\d.]+$/.test(name) ? name : (name.split(".")[0] ?? name);
  while (pen.widthOf(rest) > room && /-.*-/.test(rest)) rest = rest.slice(rest.indexOf("-") + 1);
  return rest;
}
