/** Text and marks on a canvas. Lengths are device pixels. */
import type { Severity } from "../../api/types";
import { isAccepted } from "../../findings/findings";
import type { Palette } from "../../ui/palette";
import { type FleetNode, isUnheard } from "../fleet";

export type TileMark = Severity | "accepted" | "unheard";

const RING = "M8 1a7 7 0 1 0 0 14A7 7 0 0 0 8 1z";
/** A shape of 16 by 16, the glyph on it, and its colour. They are the icons of the other pages. */
const MARKS: Record<TileMark, [string, string, string]> = {
  critical: ["M5 .5h6L15.5 5v6L11 15.5H5L.5 11V5z", "M8 4v4.5M8 11.7v.1", "critical"],
  warning: ["M8 .3 16 15H0z", "M8 6v3.4M8 12.4v.1", "warning-fill"],
  info: [RING, "M8 7.7v4M8 4.5v.1", "info"],
  accepted: [RING, "M5 8.2l2.2 2.2L11 6", "muted"],
  unheard: [RING, "M5 8h6", "muted"],
};
const MEASURED_AT = 100;
const MOST_MEASURED = 20_000;

export function markOf(node: FleetNode): TileMark | null {
  if (node.severity && node.severity !== "info") return node.severity;
  return isUnheard(node) ? "unheard" : (node.severity ?? (node.findings.some(isAccepted) ? "accepted" : null));
}

export class Pen {
  private readonly widths = new Map<string, number>();
  private readonly paths = new Map<string, Path2D>();
  private size = 0;
  private weight = 0;

  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly palette: Palette,
  ) {}

  /** A canvas forgets its font when it is resized. */
  reset(): void {
    this.size = 0;
    this.context.textBaseline = "middle";
  }

  /** In half pixels, since each new size is costly. */
  font(size: number, weight = 400): void {
    const stepped = Math.round(size * 2) / 2;
    if (stepped === this.size && weight === this.weight) return;
    [this.size, this.weight] = [stepped, weight];
    this.context.font = `${weight} ${stepped}px ${this.palette("sans")}`;
  }

  widthOf(text: string): number {
    const key = `${this.weight} ${text}`;
    if (!this.widths.has(key)) {
      if (this.widths.size > MOST_MEASURED) this.widths.clear();
      this.widths.set(key, (this.context.measureText(text).width / this.size) * MEASURED_AT);
    }
    return ((this.widths.get(key) ?? 0) * this.size) / MEASURED_AT;
  }

  /** Shortens what is wider than `room`, and returns the width that it took. */
  text(text: string, x: number, y: number, colour: string, room = Infinity, keep: "start" | "end" = "start"): number {
    const width = this.widthOf(text);
    const kept = Math.floor((text.length * (room - this.size * 0.8)) / width);
    if (width > room && kept < 2) return 0;
    const shown = width <= room ? text : keep === "start" ? `${text.slice(0, kept)}…` : `…${text.slice(-kept)}`;
    this.context.fillStyle = colour;
    this.context.fillText(shown, x, y, Math.min(room, 2 * width));
    return Math.min(width, room);
  }

  box(x: number, y: number, width: number, height: number, radius: number | number[], fill: string): void {
    this.context.beginPath();
    this.context.roundRect(x, y, width, height, radius);
    this.context.fillStyle = fill;
    this.context.fill();
  }

  /** The line lies inside the rectangle. */
  border(x: number, y: number, width: number, height: number, radius: number, colour: string, line: number): void {
    this.context.beginPath();
    this.context.roundRect(x + line / 2, y + line / 2, width - line, height - line, radius);
    [this.context.strokeStyle, this.context.lineWidth] = [colour, line];
    this.context.stroke();
  }

  /** With a rim of the surface's colour, so that it stands out from CPUs under it. */
  mark(mark: TileMark, x: number, y: number, size: number): void {
    const { context } = this;
    const [shape, glyph, colour] = MARKS[mark];
    context.setTransform(size / 16, 0, 0, size / 16, x, y);
    [context.fillStyle, context.strokeStyle] = [this.palette(colour), this.palette("surface")];
    [context.lineCap, context.lineJoin, context.lineWidth] = ["round", "round", 3.5];
    context.stroke(this.path(shape));
    context.fill(this.path(shape));
    context.lineWidth = 2;
    context.stroke(this.path(glyph));
    context.resetTransform();
    context.lineCap = "butt";
  }

  private path(steps: string): Path2D {
    const path = this.paths.get(steps) ?? new Path2D(steps);
    this.paths.set(steps, path);
    return path;
  }
}
