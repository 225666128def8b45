/** Turns what a page shows into files. */
import { outlineOf, type Sheet } from "./sheet";
import { SvgSheet } from "./SvgSheet";

/** A PNG of a drawing has twice its size, to stay sharp on a dense screen. */
const SCALE = 2;
/** Browsers refuse a canvas with a longer side. */
const LONGEST_SIDE = 16_384;
const MARGIN = 12;
const CAPTION_HEIGHT = 38;
const TRANSPARENT = "rgba(0, 0, 0, 0)";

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
  const [width, height] = [inner + 2 * MARGIN, bottom + key.height + MARGIN];

  function surround(sheet: Sheet, scale: number) {
    const whole = new DOMMatrix().scale(scale);
    sheet.fillStyle = page.getPropertyValue("--surface");
    sheet.fillRect(0, 0, width, height);
    sheet.fillStyle = page.color;
    sheet.font = `600 15px ${page.fontFamily}`;
    sheet.textBaseline = "middle";
    sheet.fillText(caption, MARGIN, CAPTION_HEIGHT / 2, inner);
    if (legend) trace(sheet, legend, whole.translate(MARGIN - key.x, bottom - key.y));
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

function transform(sheet: Sheet, { a, b, c, d, e, f }: DOMMatrix): void {
  sheet.setTransform(a, b, c, d, e, f);
}

/** Copies a legend's colours, marks and words from where they are on the screen. */
function trace(sheet: Sheet, element: Element, fromScreen: DOMMatrix): void {
  const style = getComputedStyle(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  if (element instanceof SVGPathElement && style.fill !== "none") {
    transform(sheet, fromScreen.multiply(element.getScreenCTM() ?? undefined));
    sheet.fillStyle = style.fill;
    sheet.fill(outlineOf(element.getAttribute("d") ?? ""));
  }
  transform(sheet, fromScreen);
  // A striped swatch's colours are laid side by side.
  const colours = [...new Set(style.backgroundImage.match(/rgba?\(.*?\)/g) ?? [style.backgroundColor])];
  colours.forEach((colour, index) => {
    if (colour === TRANSPARENT) return;
    sheet.fillStyle = colour;
    sheet.fillRect(x + (width * index) / colours.length, y, width / colours.length, height);
  });
  // A hollow swatch is an inset shadow.
  const outline = /^(.*\)) .* inset$/.exec(style.boxShadow)?.[1];
  if (outline) {
    sheet.strokeStyle = outline;
    sheet.beginPath();
    sheet.roundRect(x + 0.5, y + 0.5, width - 1, height - 1, 0);
    sheet.stroke();
  }
  for (const child of element.childNodes) {
    if (child instanceof Element) trace(sheet, child, fromScreen);
    else if (child instanceof Text) {
      transform(sheet, fromScreen);
      const range = new Range();
      range.selectNode(child);
      const place = range.getBoundingClientRect();
      sheet.fillStyle = style.color;
      sheet.font = `${style.fontSize} ${style.fontFamily}`;
      sheet.fillText(child.data.trim(), place.x, place.y + place.height / 2);
    }
  }
}
