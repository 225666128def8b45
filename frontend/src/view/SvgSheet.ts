import { type Outline, scratchContext, type Sheet } from "./sheet";

type Attributes = Record<string, string | number | undefined | false>;

const NOT_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

/** Keeps what is drawn as SVG elements. Only `putImageData` gives pixels. */
export class SvgSheet implements Sheet {
  fillStyle = "#000";
  strokeStyle = "#000";
  globalAlpha = 1;
  lineWidth = 1;
  lineCap: CanvasLineCap = "butt";
  lineJoin: CanvasLineJoin = "miter";
  font = "10px sans-serif";
  textBaseline: CanvasTextBaseline = "alphabetic";
  private readonly root: Element;
  private readonly ruler = scratchContext(1);
  private dashes = "";
  private transform = "";
  private steps = "";

  constructor(width: number, height: number) {
    this.root = element("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  }

  toBlob(): Blob {
    return new Blob([new XMLSerializer().serializeToString(this.root)], { type: "image/svg+xml" });
  }

  /** Scales the other sheet to that place, and cuts off what lies beyond its edges. */
  drawImage(other: SvgSheet, x: number, y: number, width: number, height: number): void {
    this.root.append(withAttributes(other.root, { x, y, width, height }));
  }

  setLineDash(lengths: number[]): void {
    this.dashes = lengths.join(" ");
  }

  setTransform(...matrix: number[]): void {
    this.transform = `matrix(${matrix.join(" ")})`;
  }

  resetTransform(): void {
    this.transform = "";
  }

  beginPath(): void {
    this.steps = "";
  }

  moveTo(x: number, y: number): void {
    this.steps += `M${x} ${y}`;
  }

  lineTo(x: number, y: number): void {
    this.steps += `L${x} ${y}`;
  }

  /** One radius, or four clockwise from the top left. */
  roundRect(x: number, y: number, width: number, height: number, radii: number | number[]): void {
    const four = typeof radii === "number" ? [radii, radii, radii, radii] : radii;
    const [a = 0, b = 0, c = 0, d = 0] = four.map((radius) => Math.min(radius, width / 2, height / 2));
    const [right, bottom] = [x + width, y + height];
    const turn = (radius: number, toX: number, toY: number) => `A${radius} ${radius} 0 0 1 ${toX} ${toY}`;
    this.steps +=
      `M${x + a} ${y}H${right - b}${turn(b, right, y + b)}V${bottom - c}${turn(c, right - c, bottom)}` +
      `H${x + d}${turn(d, x, bottom - d)}V${y + a}${turn(a, x + a, y)}Z`;
  }

  fill(outline?: Outline): void {
    this.add("path", { d: rounded(outline?.steps ?? this.steps), fill: this.fillStyle });
  }

  stroke(outline?: Outline): void {
    this.add("path", {
      d: rounded(outline?.steps ?? this.steps),
      fill: "none",
      stroke: this.strokeStyle,
      "stroke-width": this.lineWidth,
      "stroke-linecap": this.lineCap,
      "stroke-linejoin": this.lineJoin,
      "stroke-dasharray": this.dashes,
    });
  }

  fillRect(x: number, y: number, width: number, height: number): void {
    this.add("rect", { x, y, width, height, fill: this.fillStyle });
  }

  measureText(text: string): TextMetrics {
    this.ruler.font = this.font;
    return this.ruler.measureText(text);
  }

  /** The length is fixed, since whoever opens the file may have other fonts. */
  fillText(text: string, x: number, y: number, mostWidth = Infinity): void {
    if (!text) return;
    const [, weight, size, family] = /^(?:(\d+) )?([\d.]+)px (.*)$/s.exec(this.font) ?? [];
    this.add("text", {
      x,
      y,
      fill: this.fillStyle,
      "font-family": family,
      "font-size": size,
      "font-weight": weight,
      "dominant-baseline": this.textBaseline === "middle" && "central",
      textLength: Math.min(mostWidth, this.measureText(text).width),
      lengthAdjust: "spacingAndGlyphs",
    }).textContent = text.replace(NOT_XML, "\uFFFD");
  }

  putImageData(pixels: ImageData, x: number, y: number): void {
    const { width, height } = pixels;
    const context = scratchContext(width, height);
    context.putImageData(pixels, 0, 0);
    this.add("image", { x, y, width, height, "image-rendering": "optimizeSpeed", href: context.canvas.toDataURL() });
  }

  private add(tag: string, attributes: Attributes): Element {
    const opacity = this.globalAlpha < 1 && this.globalAlpha;
    return this.root.appendChild(element(tag, { ...attributes, opacity, transform: this.transform }));
  }
}

function element(tag: string, attributes: Attributes): Element {
  return withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

function withAttributes(target: Element, attributes: Attributes): Element {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "number") target.setAttribute(name, rounded(String(value)));
    else if (value) target.setAttribute(name, value);
  }
  return target;
}

function rounded(numbers: string): string {
  return numbers.replace(/(\.\d\d)\d+/g, "$1");
}
