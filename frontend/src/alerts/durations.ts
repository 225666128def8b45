import { Refusal } from "../api/http";

const UNITS = { d: 86400, h: 3600, m: 60, s: 1 };
const PART = /(\d+(?:\.\d+)?)\s*(?:(d)(?:ays?)?|(h)(?:ours?)?|(m)(?:in(?:ute)?s?)?|(s)(?:ec(?:ond)?s?)?)\s*/gy;

/** The seconds in "90s", "1h30m" or "2 days". A mistake is thrown as the API would, so that it lands beside `field`. */
export function readDuration(field: string, typed: string): number {
  const text = typed.trim().toLowerCase();
  if (text === "0") return 0;
  const parts = [...text.matchAll(PART)];
  if (!text || parts.map(([whole]) => whole).join("") !== text) {
    throw new Refusal(400, { [field]: "Give a number and a unit, such as 90s, 15m, 4h or 2d." });
  }
  const seconds = parts.map(([, count, ...unit]) => Number(count) * UNITS[unit.join("") as keyof typeof UNITS]);
  return Math.round(seconds.reduce((sum, part) => sum + part));
}

/** Exact, and as `readDuration` takes it. */
export function writeDuration(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => seconds >= size && seconds % size === 0) ?? ["s", 1];
  return `${seconds / size}${unit}`;
}
