import { beforeEach, expect, test, vi } from "vitest";

import { NOW } from "../testing/builders";
import { FakeSocket } from "../testing/FakeSocket";
import { dashboardTime } from "./clock";
import { Feed } from "./Feed";

const FLEET = { subscribe: "map" } as const;
let states: string[];
let feed: Feed;

beforeEach(() => {
  vi.useFakeTimers();
  FakeSocket.install();
  states = [];
  feed = new Feed(({ state }) => states.push(state));
  feed.follow(FLEET, () => undefined);
  feed.connect();
  FakeSocket.last.accept();
  FakeSocket.last.deliver({ type: "heartbeat" });
});

test("time is the dashboard's, whatever the browser's clock says", () => {
  vi.advanceTimersByTime(3000);
  expect(dashboardTime()).toBe(Date.parse(NOW) + 3000);
});

test("a closed feed reconnects and subscribes again", () => {
  FakeSocket.last.close();
  vi.advanceTimersByTime(500);
  FakeSocket.last.accept();
  FakeSocket.last.deliver({ type: "heartbeat" });
  expect(FakeSocket.all.map((socket) => socket.sent)).toEqual([[FLEET], [FLEET]]);
  expect(states).toEqual(["live", "lost", "live"]);
});

test("the wait between attempts grows to ten seconds", () => {
  vi.spyOn(Math, "random").mockReturnValue(1);
  const waits = Array.from({ length: 7 }, () => {
    const start = Date.now();
    FakeSocket.last.close();
    vi.advanceTimersToNextTimer();
    return Date.now() - start;
  });
  expect(waits).toEqual([500, 1000, 2000, 4000, 8000, 10_000, 10_000]);
});

test("fifteen silent seconds are a lost connection", () => {
  vi.advanceTimersByTime(14_000);
  FakeSocket.last.deliver({ type: "something-new" });
  vi.advanceTimersByTime(14_000);
  expect(states).toEqual(["live"]);
  vi.advanceTimersByTime(1000);
  expect(states).toEqual(["live", "lost"]);
});

test("a missed frame asks for a snapshot", () => {
  FakeSocket.last.deliver({ type: "heartbeat", number: 3 });
  expect(FakeSocket.last.sent).toEqual([FLEET, FLEET]);
});

test("a new look keeps what was sent, but a new connection starts again with it", () => {
  const look = { detail: ["a"], levels: true, search: [] };
  feed.look(look);
  feed.connect();
  FakeSocket.last.accept();
  expect(FakeSocket.all.map((socket) => socket.sent.at(-1))).toEqual([
    { ...FLEET, ...look, keep: true },
    { ...FLEET, ...look },
  ]);
});

test("a stopped feed stays stopped", () => {
  feed.stop();
  vi.advanceTimersByTime(60_000);
  expect(FakeSocket.all).toHaveLength(1);
  expect(states).toEqual(["live"]);
});
