import type { Cell } from "./geometry";
import type { Colours } from "./inks";
import { GREYED, HOLLOW_TONES } from "./tones";

/**
 * The map's pixels, written one by one. A canvas without a GPU takes seconds for 640,000 rectangles; this way a picture
 * costs about as much as the screen has pixels, whatever the zoom.
 */
export class Raster {
  private readonly pixels: Int32Array;
  private readonly width: number;
  private readonly height: number;

  constructor(readonly image: ImageData) {
    this.pixels = new Int32Array(image.data.buffer);
    [this.width, this.height] = [image.width, image.height];
  }

  clear(pixel: number): void {
    this.pixels.fill(pixel);
  }

  rectangle(x: number, y: number, width: number, height: number, pixel: number): void {
    const { pixels, width: stride } = this;
    const left = Math.max(0, x);
    const across = Math.min(stride, x + width) - left;
    const end = Math.min(this.height, y + height) * stride;
    for (let row = Math.max(0, y) * stride; row < end; row += stride) {
      if (across > 24) pixels.fill(pixel, row + left, row + left + across);
      else for (let at = row + left; at < row + left + across; at++) pixels[at] = pixel;
    }
  }

  /** Cells that have no pixel of their own go last, and tint the one that they lie in. */
  cells(left: number, top: number, stamp: Stamp, { tones, colours }: Colours, surface: number): void {
    const { pixels, width: stride } = this;
    const { dots, boxes, specks } = stamp;
    const corner = top * stride + left;
    const isWhole = left >= 0 && top >= 0 && left + stamp.width <= stride && top + stamp.height <= this.height;
    if (isWhole) {
      for (let at = 0; at < dots.length; at += 2) pixels[corner + (dots[at] ?? 0)] = colours[dots[at + 1] ?? 0] ?? 0;
      for (let at = 0; at < specks.length; at += 2) {
        const index = corner + (specks[at] ?? 0);
        pixels[index] = average(pixels[index] ?? 0, colours[specks[at + 1] ?? 0] ?? 0);
      }
    }
    for (const { cpu, x, y, width, height } of isWhole ? boxes : stamp.cells) {
      const tone = tones[cpu] ?? 0;
      this.rectangle(left + x, top + y, width, height, colours[cpu] ?? 0);
      if (tone % GREYED < HOLLOW_TONES) this.rectangle(left + x + 1, top + y + 1, width - 2, height - 2, surface);
    }
  }

  /** Draws a tile halfway to its mean colour, so that from far it reads as one thing and not as noise. */
  soften(left: number, top: number, width: number, height: number, mean: number): void {
    const { pixels, width: stride } = this;
    const [first, end] = [Math.max(0, left), Math.min(stride, left + width)];
    for (let row = Math.max(0, top) * stride; row < Math.min(this.height, top + height) * stride; row += stride) {
      for (let at = row + first; at < row + end; at++) pixels[at] = average(pixels[at] ?? 0, mean);
    }
  }

  /** Lays a small picture over the pixels, by its alpha. */
  sprite(left: number, top: number, { data, width, height }: ImageData): void {
    const bytes = this.image.data;
    for (let y = Math.max(0, -top); y < Math.min(height, this.height - top); y++) {
      for (let x = Math.max(0, -left); x < Math.min(width, this.width - left); x++) {
        const from = 4 * (y * width + x);
        const to = 4 * ((top + y) * this.width + left + x);
        const alpha = (data[from + 3] ?? 0) / 255;
        for (let byte = 0; alpha && byte < 3; byte++) {
          bytes[to + byte] = (bytes[to + byte] ?? 0) * (1 - alpha) + (data[from + byte] ?? 0) * alpha;
        }
      }
    }
  }
}

/** A geometry's cells, sorted by how they are drawn quickest. `dots` and `specks` are pairs of an offset and a CPU. */
export interface Stamp {
  width: number;
  height: number;
  /** The pixels that the cells cover. */
  area: number;
  cells: Cell[];
  dots: Int32Array;
  specks: Int32Array;
  boxes: Cell[];
}

const LARGEST_DOTTED = 9;

export function stampOf(cells: Cell[], stride: number): Stamp {
  const [dots, specks, boxes] = [[] as number[], [] as number[], [] as Cell[]];
  const width = cells.reduce((most, cell) => Math.max(most, cell.x + cell.width), 1);
  const height = cells.reduce((most, cell) => Math.max(most, cell.y + cell.height), 1);
  for (const cell of cells) {
    const area = cell.width * cell.height;
    if (area === 0) specks.push(Math.min(cell.y, height - 1) * stride + Math.min(cell.x, width - 1), cell.cpu);
    else if (area >= LARGEST_DOTTED) boxes.push(cell);
    else {
      for (let dot = 0; dot < area; dot++) {
        dots.push((cell.y + Math.floor(dot / cell.width)) * stride + cell.x + (dot % cell.width), cell.cpu);
      }
    }
  }
  const area = cells.reduce((sum, cell) => sum + cell.width * cell.height, 0);
  return { width, height, area, cells, dots: Int32Array.from(dots), specks: Int32Array.from(specks), boxes };
}

/** Of each of the four bytes. */
function average(a: number, b: number): number {
  return (a & b) + (((a ^ b) & 0xfefefefe) >>> 1);
}
