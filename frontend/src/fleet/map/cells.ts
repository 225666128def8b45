/** A node from near: its frames with their labels, and each CPU with its number, its load and its holder. */
import type { Severity } from "../../api/types";
import { parseCpus } from "../../cpus/cpuset";
import { loadOf } from "../../cpus/load";
import { isNote, isOpen, markedCpus, worstFirst } from "../../findings/findings";
import { holderOf } from "../captions";
import { type FleetNode, isUnheard } from "../fleet";
import type { Point } from "./camera";
import { type Geometry, HEADING, type Rect } from "./geometry";
import type { Inks } from "./inks";
import type { Pen } from "./pen";
import type { Screen } from "./placement";
import { isDimmed, type Scene } from "./scene";
import { GREYED, HOLLOW_TONES, TONES } from "./tones";

// A cell's width in CSS pixels, from which on a part shows.
const NUMBER_FROM = 22;
const LOAD_FROM = 28;
const HOLDER_FROM = 62;

/** Such cells are few, and are drawn here. The smaller ones are the raster's. */
export function isNear({ width, frames }: Geometry, ratio: number): boolean {
  return width >= NUMBER_FROM * ratio || frames.length > 0;
}

export function drawFrames(pen: Pen, { frames }: Geometry, corner: Point, ratio: number, isLabelled: boolean): void {
  pen.font(10.5 * ratio);
  for (const { x, y, width, height, label, depth } of frames) {
    const [left, top] = [corner.x + x, corner.y + y];
    pen.box(left, top, width, height, 6 * ratio, pen.palette(depth % 2 ? "surface" : "sunken"));
    if (!isLabelled) continue;
    const middle = top + (HEADING / 2 + 3) * ratio;
    pen.text(label, left + 5 * ratio, middle, pen.palette(depth ? "muted" : "text-soft"), width - 10 * ratio);
  }
}

interface NearNode {
  node: FleetNode;
  geometry: Geometry;
  tones: Uint8Array;
  corner: Point;
}

export function drawCells(pen: Pen, inks: Inks, scene: Scene, near: NearNode, screen: Screen): void {
  const { node, geometry, tones, corner } = near;
  const { width, height } = geometry;
  const wide = width / screen.ratio;
  const radius = wide < LOAD_FROM ? 0 : Math.min(8 * screen.ratio, width * 0.13);
  const cells = geometry.cells
    .map(({ cpu, x, y, isFirst, isLast }) => {
      return { cpu, tone: tones[cpu] ?? 0, x: corner.x + x, y: corner.y + y, width, height, isFirst, isLast };
    })
    .filter(({ x, y }) => x + width > 0 && y + height > 0 && x < screen.width && y < screen.height);
  const isHollow = (tone: number) => tone % GREYED < HOLLOW_TONES;
  const inkOn = (tone: number) => (isHollow(tone) ? pen.palette("muted") : (inks.texts[tone] ?? ""));
  for (const cell of cells) {
    const fill = inks.fills[cell.tone] ?? "";
    const [top, bottom] = [cell.isFirst ? radius : 0, cell.isLast ? radius : 0];
    if (isHollow(cell.tone)) pen.border(cell.x, cell.y, width, height, radius, fill, Math.round(screen.ratio));
    else pen.box(cell.x, cell.y, width, height, radius && [top, top, bottom, bottom], fill);
    if (TONES[cell.tone % GREYED] === "offline") strike(pen, cell, radius);
  }
  if (isDimmed(scene, node)) return;

  const load = wide >= LOAD_FROM && !isUnheard(node) ? scene.fleet.loads.get(node.name) : undefined;
  const inset = Math.round(width * 0.11);
  const size = Math.min(20 * screen.ratio, 5.5 * screen.ratio + width * 0.15);
  pen.font(size, wide >= HOLDER_FROM ? 600 : 400);
  for (const { cpu, tone, x, y } of wide >= NUMBER_FROM ? cells : []) {
    const number = String(cpu);
    if (wide < LOAD_FROM) pen.text(number, x + (width - pen.widthOf(number)) / 2, y + height * 0.53, inkOn(tone));
    else pen.text(number, x + inset, y + inset + size * 0.5, inkOn(tone));
    const percent = loadOf(load, cpu);
    if (percent !== null) drawBar(pen, { x, y, width, height }, inset, percent, inkOn(tone));
  }
  if (wide >= HOLDER_FROM) {
    const small = size * 0.68;
    pen.font(small);
    for (const { cpu, tone, x, y } of cells) {
      const [lines, percent] = [holderOf(scene.fleet, node, cpu).split("/"), loadOf(load, cpu)];
      lines.forEach((line, index) =>
        pen.text(line, x + inset, y + height * 0.47 + index * small * 1.2, inkOn(tone), width - 1.5 * inset),
      );
      if (percent === null) continue;
      pen.text(`${percent}%`, x + width - inset - pen.widthOf(`${percent}%`), y + inset + size * 0.55, inkOn(tone));
    }
  }
  const faults = faultsOn(node);
  const side = Math.max(9 * screen.ratio, Math.min(20 * screen.ratio, width * 0.42));
  for (const { cpu, x, y } of faults.size ? cells : []) {
    const severity = faults.get(cpu);
    if (severity) pen.mark(severity, x + width - side * 0.9, y + height - side * 0.9, side);
  }
}

function drawBar({ context }: Pen, { x, y, width, height }: Rect, inset: number, percent: number, ink: string): void {
  const [length, thickness] = [width - 2 * inset, Math.max(2, Math.round(Math.min(height * 0.06, 2 + height * 0.025)))];
  context.fillStyle = ink;
  for (const [alpha, share] of [
    [0.2, 1],
    [0.8, percent / 100],
  ] as const) {
    context.globalAlpha = alpha;
    context.fillRect(x + inset, y + height - inset - thickness, Math.round(length * share), thickness);
  }
  context.globalAlpha = 1;
}

function strike({ context }: Pen, { x, y, width, height }: Rect, inset: number): void {
  context.beginPath();
  context.moveTo(x + inset / 2, y + inset / 2);
  context.lineTo(x + width - inset / 2, y + height - inset / 2);
  context.stroke();
}

/** The worst alarm on each CPU. */
function faultsOn({ findings }: FleetNode): Map<number, Severity> {
  const mildestFirst = worstFirst(findings.filter((one) => isOpen(one) && !isNote(one))).reverse();
  return new Map(mildestFirst.flatMap((one) => parseCpus(markedCpus(one)).map((cpu) => [cpu, one.severity] as const)));
}
