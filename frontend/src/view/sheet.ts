/** What a map is drawn on: a canvas's context, or an `SvgSheet`. It names the part of the former that may be used. */
export interface Sheet extends Pick<
  CanvasRenderingContext2D,
  "fillStyle" | "strokeStyle" | "globalAlpha" | "lineWidth" | "lineCap" | "lineJoin" | "font" | "textBaseline"
> {
  setLineDash(lengths: number[]): void;
  setTransform(a: number, b: number, c: number, d: number, e: number, f: number): void;
  resetTransform(): void;
  beginPath(): void;
  moveTo(x: number, y: number): void;
  lineTo(x: number, y: number): void;
  roundRect(x: number, y: number, width: number, height: number, radii: number | number[]): void;
  fill: (() => void) & ((outline: Outline) => void);
  stroke: (() => void) & ((outline: Outline) => void);
  fillRect(x: number, y: number, width: number, height: number): void;
  measureText(text: string): TextMetrics;
  fillText(text: string, x: number, y: number, mostWidth?: number): void;
  putImageData(pixels: ImageData, x: number, y: number): void;
}

/** A `Path2D` does not tell its steps. */
export type Outline = Path2D & { steps: string };

export function outlineOf(steps: string): Outline {
  return Object.assign(new Path2D(steps), { steps });
}

/** A canvas to read from. A map's own would be slower if it were ever read. */
export function scratchContext(width: number, height = width): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("This browser gives no canvas to draw on.");
  return context;
}

export function transform(sheet: Sheet, { a, b, c, d, e, f }: DOMMatrix): void {
  sheet.setTransform(a, b, c, d, e, f);
}
