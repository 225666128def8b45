import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { fleetUrl, keepingTime } from "../routing/routes";
import { zone } from "../view/preferences";
import { DAY, formatMoment, HOUR, parseMoment, rfc3339 } from "./moments";
import { spanFor, ticksOf } from "./span";
import { endScrub, scrub, travel } from "./travel";

const NOW = Date.parse("2026-01-05T09:00:00Z");

beforeEach(() => void vi.stubEnv("TZ", "Europe/Berlin"));
afterEach(() => {
  vi.unstubAllEnvs();
  zone.set("local");
});

test.each([
  ["2026-01-05T03:14:00.123Z", "2026-01-05T03:14:00.123Z"],
  ["2026-01-05T03:14:00+05:30", "2026-01-04T21:44:00Z"],
  ["2026-01-05T03:14:00 05:30", "2026-01-04T21:44:00Z"],
  ["2026-01-05 03:14", "2026-01-05T02:14:00Z"],
  ["2026-01-05", "2026-01-04T23:00:00Z"],
  ["3:14", "2026-01-05T02:14:00Z"],
  ["03:14 UTC", "2026-01-05T03:14:00Z"],
  ["23:30", "2026-01-04T22:30:00Z"],
  ["-90m", "2026-01-05T07:30:00Z"],
  ["1767582840", "2026-01-05T03:14:00Z"],
])("%s is %s in Berlin", (typed, expected) => {
  expect(parseMoment(typed, NOW)).toBe(Date.parse(expected));
});

test.each(["", "soon", "12", "25:00", "2026-02-31", "2026-13-01", "-99999d"])("“%s” is not a time", (typed) => {
  expect(parseMoment(typed, NOW)).toBeNull();
});

test("a moment names its zone", () => {
  expect(formatMoment(NOW)).toMatch(/^5 Jan \d\d:\d\d:00 \S+$/);
});

test("with UTC chosen, times are written, read and ticked in it", () => {
  const night = Date.parse("2025-12-31T23:30:00Z");
  expect(formatMoment(night, true)).toMatch(/^1 Jan 2026 00:30:00 /);
  zone.set("UTC");
  expect(formatMoment(night, true)).toBe("31 Dec 2025 23:30:00 UTC");
  expect(parseMoment("3:14", NOW)).toBe(Date.parse("2026-01-05T03:14:00Z"));
  expect(parseMoment("2026-01-05 03:14+01:00", NOW)).toBe(Date.parse("2026-01-05T02:14:00Z"));
  expect(ticksOf({ from: night, to: night + HOUR }, 1)).toEqual([{ at: night + HOUR / 2, label: "1 Jan" }]);
});

test("a span ends at the present while it holds the moment", () => {
  expect(spanFor(null, HOUR, NOW)).toEqual({ from: NOW - HOUR, to: NOW, follows: true });
  expect(spanFor(NOW - HOUR / 2, HOUR, NOW).follows).toBe(true);
});

test("an older moment is centred, and its span then stays put", () => {
  const span = spanFor(NOW - 2 * HOUR, HOUR, NOW);
  expect(span).toEqual({ from: NOW - 2.5 * HOUR, to: NOW - 1.5 * HOUR, follows: false });
  expect(spanFor(span.to, HOUR, NOW + DAY, span)).toBe(span);
  expect(spanFor(null, HOUR, NOW, span).follows).toBe(true);
});

test("ticks stay on midnight when the clocks change", () => {
  const from = Date.parse("2026-03-26T12:00:00Z");
  const ticks = ticksOf({ from, to: from + 7 * DAY }, 8);
  expect(ticks.map(({ at }) => new Date(at).getHours())).toEqual([0, 0, 0, 0, 0, 0, 0]);
});

test("a drag writes the address now and then, and going live ends it", () => {
  vi.useFakeTimers({ now: NOW });
  const writes = vi.spyOn(history, "replaceState");
  for (let step = 1; step <= 50; step++) scrub(NOW - step * 1000);
  endScrub();
  expect(writes).toHaveBeenCalledTimes(1);
  expect(location.search).toBe(`?at=${rfc3339(NOW - 50_000)}`);
  scrub(NOW - HOUR);
  travel(null);
  vi.runAllTimers();
  expect(location.search).toBe("");
});

test("links carry the moment and the range, and nothing else", () => {
  const here = new URL("/nodes/a?at=2026-01-05T03:14:00Z&range=7d&compare=-1h&cpu=1", location.origin);
  expect(keepingTime(fleetUrl({ q: "upf" }), here)).toBe("/?q=upf&at=2026-01-05T03:14:00Z&range=7d");
});
