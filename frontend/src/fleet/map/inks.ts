/** The theme's colours in the forms that drawing needs. */
import type { Palette } from "../../ui/palette";
import { scratchContext } from "../../view/sheet";
import { DIMMED, FADED, GREYED, TONES } from "./tones";

type Rgb = [number, number, number];

// Through these, a pixel's bytes come out in the machine's order.
const PIXEL_BYTES = Uint8Array.of(0, 0, 0, 255);
const PIXEL = new Int32Array(PIXEL_BYTES.buffer);

export interface Inks {
  /** By tone, with its shade added: as the four bytes of a pixel, as CSS, and the CSS for text on it. */
  pixels: Int32Array;
  fills: string[];
  texts: string[];
  surface: number;
  sunken: number;
  simulated: number;
}

export function inksOf(palette: Palette): Inks {
  // Painting reads a colour in whatever way the theme writes it.
  const context = scratchContext(1);
  const read = (name: string): Rgb => {
    context.fillStyle = palette(name === "offline" ? "line-strong" : name);
    context.fillRect(0, 0, 1, 1);
    return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)] as Rgb;
  };
  const surface = read("surface");
  const [pixels, fills, texts] = [new Int32Array(256), [] as string[], [] as string[]];
  TONES.forEach((name, tone) => {
    const colour = read(name);
    const grey = lightness(colour);
    const shades = [
      [0, colour],
      [GREYED, mix([grey, grey, grey], surface, 0.5)],
      [FADED, mix(mix(colour, [grey, grey, grey], 0.6), surface, 0.66)],
      [DIMMED, mix(mix(colour, [grey, grey, grey], 0.5), surface, 0.86)],
    ] as const;
    for (const [shade, shaded] of shades) {
      pixels[tone + shade] = pixelOf(shaded);
      fills[tone + shade] = `rgb(${shaded.join()})`;
      texts[tone + shade] = palette(shade ? "muted" : grey > 105 ? "ink-dark" : "ink-light");
    }
  });
  return {
    pixels,
    fills,
    texts,
    surface: pixelOf(surface),
    sunken: pixelOf(read("sunken")),
    simulated: pixelOf(read("simulated")),
  };
}

/** A node's tones, the pixel for each, and the mean of those. */
export interface Colours {
  tones: Uint8Array;
  colours: Int32Array;
  mean: number;
}

export function coloursOf(tones: Uint8Array, { pixels }: Inks): Colours {
  const colours = new Int32Array(tones.length);
  const bytes = new Uint8Array(colours.buffer);
  let [red, green, blue] = [0, 0, 0];
  for (let cpu = 0; cpu < tones.length; cpu++) {
    colours[cpu] = pixels[tones[cpu] ?? 0] ?? 0;
    red += bytes[4 * cpu] ?? 0;
    green += bytes[4 * cpu + 1] ?? 0;
    blue += bytes[4 * cpu + 2] ?? 0;
  }
  return { tones, colours, mean: pixelOf([red / tones.length, green / tones.length, blue / tones.length]) };
}

function mix(from: Rgb, to: Rgb, share: number): Rgb {
  return from.map((value, index) => Math.round(value + ((to[index] ?? 0) - value) * share)) as Rgb;
}

function lightness([red, green, blue]: Rgb): number {
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}

function pixelOf(colour: Rgb): number {
  PIXEL_BYTES.set(colour);
  return PIXEL[0] ?? 0;
}
