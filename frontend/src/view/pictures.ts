/** Turns what a page shows into files. */

/** A PNG of a drawing has twice its size, to stay sharp on a dense screen. */
const SCALE = 2;
/** Browsers refuse a canvas with a longer side. */
const LONGEST_SIDE = 16_384;
const MARGIN = 12;
const CAPTION_HEIGHT = 38;

type Context = CanvasRenderingContext2D;

export async function rasterise(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const { width, height } = image;
  return paint(width, height, Math.min(SCALE, LONGEST_SIDE / height), (context) => context.drawImage(image, 0, 0));
}

/** A map as it is on the screen, between its caption and its legend. */
export function captionedMap(map: HTMLCanvasElement, caption: string, legend?: Element | null): Promise<Blob> {
  const { width, height } = map.getBoundingClientRect();
  const key = legend?.getBoundingClientRect() ?? new DOMRect();
  const page = getComputedStyle(document.body);
  const bottom = CAPTION_HEIGHT + height + MARGIN;
  const inner = Math.max(width, key.width);
  return paint(inner + 2 * MARGIN, bottom + key.height + MARGIN, devicePixelRatio, (context) => {
    context.fillStyle = page.getPropertyValue("--surface");
    context.fillRect(0, 0, context.canvas.width / devicePixelRatio, context.canvas.height / devicePixelRatio);
    context.fillStyle = page.color;
    context.font = `600 15px ${page.fontFamily}`;
    context.textBaseline = "middle";
    context.fillText(caption, MARGIN, CAPTION_HEIGHT / 2, inner);
    context.drawImage(map, MARGIN, CAPTION_HEIGHT, width, height);
    context.translate(MARGIN - key.x, bottom - key.y);
    if (legend) trace(context, legend);
  });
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

/** Copies a legend's colours, marks and words to where they are on the screen. */
function trace(context: Context, element: Element): void {
  const style = getComputedStyle(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  if (element instanceof SVGPathElement) {
    context.save();
    const { a, b, c, d, e, f } = element.getScreenCTM() ?? new DOMMatrix();
    context.transform(a, b, c, d, e, f);
    context.fillStyle = style.fill;
    if (style.fill !== "none") context.fill(new Path2D(element.getAttribute("d") ?? ""));
    context.restore();
  }
  // A striped swatch's colours are laid side by side.
  const colours = [...new Set(style.backgroundImage.match(/rgba?\(.*?\)/g) ?? [style.backgroundColor])];
  colours.forEach((colour, index) => {
    context.fillStyle = colour;
    context.fillRect(x + (width * index) / colours.length, y, width / colours.length, height);
  });
  // A hollow swatch is an inset shadow.
  const outline = /^(.*\)) .* inset$/.exec(style.boxShadow)?.[1];
  if (outline) {
    context.strokeStyle = outline;
    context.strokeRect(x + 0.5, y + 0.5, width - 1, height - 1);
  }
  for (const child of element.childNodes) {
    if (child instanceof Element) trace(context, child);
    else if (child instanceof Text) {
      const range = new Range();
      range.selectNode(child);
      const place = range.getBoundingClientRect();
      context.fillStyle = style.color;
      context.font = `${style.fontSize} ${style.fontFamily}`;
      context.fillText(child.data.trim(), place.x, place.y + place.height / 2);
    }
  }
}
