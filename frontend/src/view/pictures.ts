/** Turns what a page shows into files. */
import { type Sheet, transform } from "./sheet";
import { SvgSheet } from "./SvgSheet";
import { traceLegend } from "./traceLegend";

/** A PNG of a drawing has twice its size, to stay sharp on a dense screen. */
const SCALE = 2;
/** Browsers refuse a canvas with a longer side. */
const LONGEST_SIDE = 16_384;
const MARGIN = 12;
const CAPTION_HEIGHT = 38;

type Context = CanvasRenderingContext2D;

export interface ShownMap {
  readonly canvas: HTMLCanvasElement;
  /** Draws what the canvas shows, in the canvas's pixels. */
  drawOn(sheet: Sheet): void;
}

export async function rasterise(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const { width, height } = image;
  return paint(width, height, Math.min(SCALE, LONGEST_SIDE / height), (context) => context.drawImage(image, 0, 0));
}

export function mapAsPng({ canvas }: ShownMap, caption: string, legend?: Element | null): Promise<Blob> {
  const { width, height, place, surround } = framed(canvas, caption, legend);
  return paint(width, height, devicePixelRatio, (context) => {
    surround(context, devicePixelRatio);
    context.drawImage(canvas, ...place);
  });
}

export function mapAsSvg(map: ShownMap, caption: string, legend?: Element | null): Blob {
  const { width, height, place, surround } = framed(map.canvas, caption, legend);
  const [sheet, inner] = [new SvgSheet(width, height), new SvgSheet(map.canvas.width, map.canvas.height)];
  surround(sheet, 1);
  map.drawOn(inner);
  sheet.drawImage(inner, ...place);
  return sheet.toBlob();
}

/** Leaves a place for the map at its size on the screen, between its caption and its legend. */
function framed(canvas: HTMLCanvasElement, caption: string, legend?: Element | null) {
  const map = canvas.getBoundingClientRect();
  const key = legend?.getBoundingClientRect() ?? new DOMRect();
  const page = getComputedStyle(document.body);
  const bottom = CAPTION_HEIGHT + map.height + MARGIN;
  const inner = Math.max(map.width, key.width);
  const [width, height] = [inner + 2 * MARGIN, bottom + (legend?.scrollHeight ?? 0) + MARGIN];

  function surround(sheet: Sheet, scale: number) {
    const whole = new DOMMatrix().scale(scale);
    sheet.fillStyle = page.getPropertyValue("--surface");
    sheet.fillRect(0, 0, width, height);
    sheet.fillStyle = page.color;
    sheet.font = `600 15px ${page.fontFamily}`;
    sheet.textBaseline = "middle";
    sheet.fillText(caption, MARGIN, CAPTION_HEIGHT / 2, inner);
    if (legend) traceLegend(sheet, legend, whole.translate(MARGIN - key.x, bottom - key.y + legend.scrollTop));
    transform(sheet, whole);
  }
  return { width, height, surround, place: [MARGIN, CAPTION_HEIGHT, map.width, map.height] as const };
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function paint(width: number, height: number, scale: number, draw: (context: Context) => void): Promise<Blob> {
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  return new Promise((resolve, reject) => {
    const context = canvas.getContext("2d");
    context?.scale(scale, scale);
    if (context) draw(context);
    canvas.toBlob((png) => (png && context ? resolve(png) : reject(new Error("The browser could not draw it."))));
  });
}
