/** Text and marks on a canvas. Lengths are device pixels. */
import type { Severity } from "../../api/types";
import { isAccepted } from "../../findings/findings";
import { MARK_PATHS, RING } from "../../findings/markPaths";
import type { Palette } from "../../ui/palette";
import { type Outline, outlineOf, type Sheet } from "../../view/sheet";
import { type FleetNode, isUnheard } from "../fleet";

export type TileMark = Severity | "accepted" | "unheard";

/** A shape, the glyph on it, and its colour. */
const MARKS: Record<TileMark, [string, string, string]> = {
  critical: [...MARK_PATHS.critical, "critical"],
  warning: [...MARK_PATHS.warning, "warning-fill"],
  info: [...MARK_PATHS.info, "info"],
  accepted: [...MARK_PATHS.accepted, "muted"],
  unheard: [RING, "M5 8h6", "muted"],
};
const MOST_MEASURED = 1000;

export function markOf(node: FleetNode): TileMark | null {
  if (node.severity && node.severity !== "info") return node.severity;
  return isUnheard(node) ? "unheard" : (node.severity ?? (node.findings.some(isAccepted) ? "accepted" : null));
}

/** With the widths of the texts that were measured in it, and the texts that wait to be written in it. */
interface Font {
  css: string;
  size: number;
  widths: Map<string, number>;
  waiting: { text: string; x: number; y: number; colour: string; alpha: number; most: number | undefined }[];
}

/** Changing a canvas's font costs more than writing a word. So texts wait for `flush`, which goes font by font. */
export class Pen {
  private readonly fonts = new Map<number, Font>();
  private readonly paths = new Map<string, Outline>();
  private current: Font = { css: "", size: 0, widths: new Map(), waiting: [] };

  constructor(
    readonly context: Sheet,
    readonly palette: Palette,
  ) {}

  /** In half pixels, so that zooming goes through few fonts. */
  font(exactSize: number, weight = 400): void {
    const size = Math.round(exactSize * 2) / 2;
    let font = this.fonts.get(weight + size);
    if (!font) {
      font = { css: `${weight} ${size}px ${this.palette("sans")}`, size, widths: new Map(), waiting: [] };
      this.fonts.set(weight + size, font);
    }
    this.current = font;
  }

  widthOf(text: string): number {
    const { widths, css } = this.current;
    let width = widths.get(text);
    if (width === undefined) {
      if (widths.size > MOST_MEASURED) widths.clear();
      this.context.font = css;
      widths.set(text, (width = this.context.measureText(text).width));
    }
    return width;
  }

  flush(): void {
    const { context } = this;
    context.textBaseline = "middle";
    for (const { css, waiting } of this.fonts.values()) {
      if (waiting.length) context.font = css;
      for (const { text, x, y, colour, alpha, most } of waiting.splice(0)) {
        context.fillStyle = colour;
        context.globalAlpha = alpha;
        context.fillText(text, x, y, most);
      }
    }
    context.globalAlpha = 1;
  }

  /** Shortens what is wider than `room`, and returns the width that it took. */
  text(text: string, x: number, y: number, colour: string, room = Infinity, keep: "start" | "end" = "start"): number {
    const width = this.widthOf(text);
    const kept = Math.floor((text.length * (room - this.current.size * 0.8)) / width);
    if (width > room && kept < 2) return 0;
    const shown = width <= room ? text : keep === "start" ? `${text.slice(0, kept)}…` : `…${text.slice(-kept)}`;
    const [alpha, most] = [this.context.globalAlpha, width <= room ? undefined : room];
    this.current.waiting.push({ text: shown, x, y, colour, alpha, most });
    return Math.min(width, room);
  }

  box(x: number, y: number, width: number, height: number, radius: number | number[], fill: string): void {
    this.context.fillStyle = fill;
    if (radius === 0) {
      this.context.fillRect(x, y, width, height);
      return;
    }
    this.context.beginPath();
    this.context.roundRect(x, y, width, height, radius);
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

  private path(steps: string): Outline {
    const path = this.paths.get(steps) ?? outlineOf(steps);
    this.paths.set(steps, path);
    return path;
  }
}
