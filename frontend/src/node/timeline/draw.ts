import { loadTone } from "../../cpus/load";
import { fractionOf } from "../../time/span";
import type { Palette } from "../../ui/palette";
import type { Alarm, Grant } from "./periods";
import type { Block, Geometry } from "./blocks";
import { type Column, meanOf } from "./columns";
import { type Extent, extentsOf, type Rows } from "./rows";

export interface Scene extends Geometry {
  grants: Block<Grant>[];
  faults: Block<Alarm>[];
  columns: Column[];
  reserved: number[];
  toneOf: (grant: Grant) => string;
  /** Whether colour means load, and owners are only outlined. */
  byLoad: boolean;
  palette: Palette;
}

type Context = CanvasRenderingContext2D;
type Strip = Extent & { cpus: number[] };

export function drawPlot(context: Context, scene: Scene): void {
  const { rows, width, palette, byLoad } = scene;
  context.clearRect(0, 0, width, rows.height);
  if (byLoad) {
    drawLoadColours(context, scene);
  } else {
    drawOwners(context, scene);
    drawLoadBars(context, scene);
  }
  context.fillStyle = palette("surface");
  for (const { top, bottom, group } of rows.rows) {
    const isFrame = group !== null && rows.rows.length <= 512;
    context.globalAlpha = isFrame || bottom - top >= 12 ? 1 : 0.35;
    if (top > 0 && (isFrame || bottom - top >= 5)) context.fillRect(0, Math.round(top) - 0.5, width, 1);
  }
  context.globalAlpha = 1;
  context.strokeStyle = palette("surface");
  context.lineWidth = 1;
  for (const block of scene.grants) {
    if (block.right - block.left > 4 && block.bottom - block.top > 3) context.strokeRect(...rectangle(block));
  }
  for (const block of scene.faults) drawFault(context, block, palette);
}

function drawOwners(context: Context, { rows, width, grants, reserved, toneOf, palette }: Scene): void {
  context.fillStyle = palette("shared");
  context.fillRect(0, 0, width, rows.height);
  context.fillStyle = palette("reserved");
  for (const extent of extentsOf(rows, reserved)) context.fillRect(...rectangle({ ...extent, left: 0, right: width }));
  for (const block of grants) {
    context.globalAlpha = block.of.running ? 1 : 0.3;
    context.fillStyle = palette(toneOf(block.of));
    context.fillRect(...rectangle(block));
  }
  context.globalAlpha = 1;
}

/** A shade that rises from the foot of each row. It stops short of the top, where the owner's colour stays pure. */
function drawLoadBars(context: Context, scene: Scene): void {
  context.fillStyle = scene.palette("load-shade");
  eachRun(scene, stripsOf(scene.rows, 4), ({ top, bottom }, left, right, percent) => {
    const size = ((bottom - top) * 0.6 * percent) / 100;
    context.fillRect(left, Math.round(bottom) - size, right - left, size);
  });
}

function drawLoadColours(context: Context, scene: Scene): void {
  eachRun(scene, stripsOf(scene.rows, 2), (strip, left, right, percent) => {
    context.fillStyle = scene.palette(loadTone(percent));
    context.fillRect(...rectangle({ ...strip, left, right }));
  });
}

function drawFault(context: Context, block: Block<Alarm>, palette: Palette): void {
  const [x, y, width, height] = rectangle(block);
  context.save();
  context.strokeStyle = palette(block.of.finding.severity === "critical" ? "critical" : "warning-fill");
  context.lineWidth = 1.5;
  context.strokeRect(x, y, width, height);
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  context.beginPath();
  // A large area gets a light hatch, so that its owners stay readable.
  for (let start = x - height; start < x + width; start += height > 24 ? 18 : 6) {
    context.moveTo(start, y + height);
    context.lineTo(start + height, y);
  }
  context.lineWidth = height > 24 ? 1 : 2.5;
  context.stroke();
  context.restore();
}

/** Rows too thin to draw in are taken together, which also bounds the work on a very large machine. */
function stripsOf({ rows }: Rows, thinnest: number): Strip[] {
  const strips: Strip[] = [];
  for (const { top, bottom, cpus } of rows) {
    const last = strips.at(-1);
    if (last && last.bottom - last.top < thinnest - 0.01 && bottom - top < thinnest) {
      last.bottom = bottom;
      last.cpus.push(...cpus);
    } else strips.push({ top, bottom, cpus: [...cpus] });
  }
  return strips;
}

/** Calls `paint` for each stretch of a strip in which the load is about the same. */
function eachRun(
  { columns, span, width }: Scene,
  strips: Strip[],
  paint: (strip: Strip, left: number, right: number, percent: number) => void,
): void {
  const x = (moment: number) => Math.round(fractionOf(span, moment) * width);
  for (const strip of strips) {
    let run: { from: number; to: number; percent: number } | undefined;
    for (const column of columns) {
      const mean = meanOf(column, strip.cpus);
      if (mean === null) continue;
      const percent = Math.round(mean / 5) * 5;
      if (run?.percent === percent && run.to === column.from) run.to = column.to;
      else {
        if (run) paint(strip, x(run.from), x(run.to), run.percent);
        run = { from: column.from, to: column.to, percent };
      }
    }
    if (run) paint(strip, x(run.from), x(run.to), run.percent);
  }
}

function rectangle({ left, right, top, bottom }: Omit<Block<unknown>, "of">): [number, number, number, number] {
  return [left, Math.round(top), right - left, Math.max(1, Math.round(bottom) - Math.round(top))];
}
