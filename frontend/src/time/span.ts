import { DAY, formatClock, formatDay, HOUR, MINUTE, offsetAt } from "./moments";

export const RANGES = { "1h": HOUR, "6h": 6 * HOUR, "24h": DAY, "7d": 7 * DAY, "30d": 30 * DAY };
export type Range = keyof typeof RANGES;
export const DEFAULT_RANGE: Range = "6h";

/** The scrubber's positions. Every range divides into them in round times. */
export const NOTCHES = 720;

export interface Period {
  from: number;
  to: number;
}

/** The period that the scrubber and the timeline show. One that `follows` ends at the present, and moves with it. */
export interface Span extends Period {
  follows: boolean;
}

/** A span stays put for as long as it holds the moment, so that it never moves under a pointer. */
export function spanFor(at: number | null, length: number, now: number, before?: Span): Span {
  const notch = length / NOTCHES;
  const present = Math.ceil(now / notch) * notch;
  const comparable = before && before.to - before.from === length ? before : undefined;
  if (at !== null && comparable?.follows === false && comparable.from <= at && at <= comparable.to) return comparable;
  if (at === null || at >= present - length) {
    return comparable?.follows && comparable.to === present
      ? comparable
      : { from: present - length, to: present, follows: true };
  }
  const from = Math.round((at - length / 2) / notch) * notch;
  return { from, to: from + length, follows: false };
}

/** From 0 at the period's start to 1 at its end. */
export function fractionOf({ from, to }: Period, moment: number): number {
  return Math.min(1, Math.max(0, (moment - from) / (to - from)));
}

export function percentOf(period: Period, moment: number): string {
  return `${100 * fractionOf(period, moment)}%`;
}

const TICK_STEPS = [5, 10, 15, 30, 60, 120, 180, 360, 720, 1440, 2880, 7200, 14400].map((count) => count * MINUTE);

/** At most `most` round times of the reader's zone. Midnight is labelled with its day. */
export function ticksOf({ from, to }: Period, most: number): { at: number; label: string }[] {
  const step = TICK_STEPS.find((candidate) => (to - from) / candidate <= most) ?? to - from;
  const ticks = new Map<number, string>();
  for (let local = Math.ceil((from + offsetAt(from)) / step) * step; local - offsetAt(to) < to; local += step) {
    const at = local - offsetAt(local - offsetAt(local));
    const clock = formatClock(at).slice(0, 5);
    ticks.set(at, clock === "00:00" ? formatDay(at) : clock);
  }
  return [...ticks].map(([at, label]) => ({ at, label }));
}
