/** A moment is milliseconds since 1970. It is shown in the reader's zone, and written to addresses in UTC. */
import { zone } from "../view/preferences";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };
const DATE_TIME = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d?):(\d\d)(:\d\d(?:\.\d+)?)?)?\s*(z|utc|[+ -]\d\d:\d\d)?$/;

const zones = new Intl.DateTimeFormat("en-GB", { timeZoneName: "short" });
const days = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

export function rfc3339(moment: number): string {
  return new Date(Math.max(0, moment)).toISOString().replace(".000Z", "Z");
}

export function zoneOf(moment: number): string {
  if (zone.get() === "UTC") return "UTC";
  return zones.formatToParts(moment).find((part) => part.type === "timeZoneName")?.value ?? "";
}

/** How far the reader's clocks are ahead of UTC at a moment. */
export function offsetAt(moment: number): number {
  return zone.get() === "UTC" ? 0 : -new Date(moment).getTimezoneOffset() * MINUTE;
}

/** As one would type it. */
export function formatField(moment: number): string {
  return rfc3339(moment + offsetAt(moment))
    .slice(0, 19)
    .replace("T", " ");
}

export function formatDay(moment: number): string {
  return days.format(moment + offsetAt(moment));
}

export function formatClock(moment: number): string {
  return formatField(moment).slice(11);
}

export function yearOf(moment: number): string {
  return formatField(moment).slice(0, 4);
}

export function formatMoment(moment: number, withYear = false): string {
  return `${formatDay(moment)}${withYear ? ` ${yearOf(moment)}` : ""} ${formatClock(moment)} ${zoneOf(moment)}`;
}

/** Reads a date and time, the latest "03:14", "-2h" or Unix seconds. Without a zone, the time is the reader's. */
export function parseMoment(typed: string, now: number): number | null {
  const text = typed.trim().toLowerCase();
  const moment = parseRelative(text, now) ?? parseClock(text, now) ?? parseDateTime(text);
  return moment !== null && moment >= 0 ? Math.round(moment) : null;
}

function parseRelative(text: string, now: number): number | null {
  if (/^\d{9,10}(\.\d+)?$/.test(text)) return Number(text) * SECOND;
  const [, count, unit = ""] = /^-(\d+(?:\.\d+)?) ?([smhd])$/.exec(text) ?? [];
  return count ? now - (now % SECOND) - Number(count) * (UNITS[unit] ?? 0) : null;
}

function parseClock(text: string, now: number): number | null {
  if (!/^\d\d?:/.test(text)) return null;
  // In another zone it may already be tomorrow, or still be yesterday.
  const today = now + offsetAt(now);
  const candidates = [1, 0, -1, -2].map((count) =>
    parseDateTime(`${rfc3339(today + count * DAY).slice(0, 10)} ${text}`),
  );
  return candidates.find((moment) => moment !== null && moment <= now) ?? null;
}

function parseDateTime(text: string): number | null {
  const [, day, hours = "0", minutes = "00", seconds = ":00", given = ""] = DATE_TIME.exec(text) ?? [];
  // Date.parse takes 31 February for a day in March.
  if (!day || new Date(`${day}T00:00Z`).getUTCDate() !== Number(day.slice(8))) return null;
  // The plus sign of an offset arrives as a space when an address was written by hand.
  const offset = (given || (zone.get() === "UTC" ? "z" : "")).replace(/z|utc/, "Z").replace(" ", "+");
  const moment = Date.parse(`${day}T${hours.padStart(2, "0")}:${minutes}${seconds}${offset}`);
  return Number.isNaN(moment) ? null : moment;
}
