/** The parts of a tile at one zoom. From far it is only CPUs; from nearer it grows a name, a caption and frames. */
import type { Rect, Room } from "./geometry";
import { rowPitch } from "./placement";

export interface TileParts {
  width: number;
  height: number;
  ratio: number;
  /** Where the CPUs go, from the tile's corner. */
  body: Rect & Room;
  /** The height of the caption, which is 0 while there is no room for it. */
  foot: number;
  font: number;
  isCard: boolean;
  isNamed: boolean;
  /** Too far for an eye to tell the CPUs apart. */
  isDistant: boolean;
}

// A slot's width in CSS pixels, from which on a part shows.
const SHARP_FROM = 16;
const CARD_FROM = 40;
const NAME_FROM = 48;
const CAPTION_FROM = 112;
export const DETAIL_FROM = 195;
const FRAMES_FROM = 420;

export function tileParts(pitch: number, ratio: number): TileParts {
  const wide = pitch / ratio;
  /** From 0 to 1 on the way to that width, so that nothing jumps. */
  const grown = (from: number) => Math.max(0, Math.min(1, (wide / from - 0.85) / 0.15));
  const scaled = (share: number, least: number, most: number) => Math.max(least, Math.min(most, wide * share)) * ratio;
  const gap = wide < 5 ? 0 : Math.round(Math.max(scaled(0.105, 1, 3), scaled(0.05, 1, 14)));
  const [width, height] = [Math.floor(pitch) - gap, Math.floor(rowPitch(pitch)) - gap];
  const padding = Math.round(scaled(0.045, 3, 16) * grown(CARD_FROM));
  const font = Math.min(17, 7.4 + Math.sqrt(Math.max(0, wide - 44)) * 0.42) * ratio;
  const head = Math.round(font * (wide < CAPTION_FROM ? 1.25 : 1.45) * grown(NAME_FROM));
  const foot = Math.round(font * 1.25 * grown(CAPTION_FROM));
  const filling = 1 - 0.6 * grown(CARD_FROM) - 0.4 * grown(CAPTION_FROM * 0.8);
  const room = { width: width - 2 * padding, height: height - 2 * padding - head - foot };
  const body = {
    x: padding,
    y: padding + head,
    ...room,
    ratio,
    largest: width / (7 - 6 * filling ** 2),
    labels: grown(FRAMES_FROM),
    filling,
  };
  const isCard = wide >= CARD_FROM;
  return {
    width,
    height,
    ratio,
    body,
    foot: wide < CAPTION_FROM ? 0 : foot,
    font,
    isCard,
    isNamed: wide >= NAME_FROM,
    isDistant: wide < SHARP_FROM,
  };
}
