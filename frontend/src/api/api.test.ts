import { act, renderHook } from "@testing-library/preact";
import { expect, test, vi } from "vitest";

import { getNode, getUsage, listNodes } from "./history";
import { type Ask, useAnswer } from "./useAnswer";

const { signal } = new AbortController();

function answerWith(...replies: [number, object][]): URL[] {
  const asked: URL[] = [];
  vi.stubGlobal("fetch", (url: URL) => {
    const [status, body] = replies[asked.push(url) - 1] ?? [500, {}];
    return Promise.resolve(Response.json(body, { status }));
  });
  return asked;
}

test("pages are followed at this origin, whichever one their links name", async () => {
  const next = "https://atlas.example/api/v1/nodes/?cursor=abc";
  const asked = answerWith([200, { next, results: [1] }], [200, { next: null, results: [2] }]);
  expect(await listNodes({}, signal)).toEqual([1, 2]);
  expect(asked[1]?.href).toBe(`${location.origin}/api/v1/nodes/?cursor=abc`);
});

test("a gap is an answer, and any other refusal is an error", async () => {
  answerWith([404, { code: "gap" }], [404, { detail: "Nothing here." }]);
  expect(await getNode("a", "-1h", signal)).toEqual({ code: "gap" });
  await expect(getNode("a", "-1h", signal)).rejects.toThrow("Nothing here.");
});

test("a refused step gives way to the suggested one", async () => {
  const asked = answerWith([400, { suggested_step: 3600 }], [200, {}]);
  await getUsage("a", { step: "300" }, signal);
  expect(asked.map((url) => url.search)).toEqual(["?step=300", "?step=3600"]);
});

/** A question that the test answers. */
function question() {
  const calls: { signal: AbortSignal; resolve: (value: string) => void; reject: (error: Error) => void }[] = [];
  const ask: Ask<string> = (signal) => new Promise((resolve, reject) => calls.push({ signal, resolve, reject }));
  return { ask, calls };
}

function follow(first: Ask<string>) {
  vi.useFakeTimers();
  const hook = renderHook(({ ask, revision }) => useAnswer(ask, revision), {
    initialProps: { ask: first, revision: "" },
  });
  return { result: hook.result, change: (ask: Ask<string>, revision = "") => hook.rerender({ ask, revision }) };
}

async function settle() {
  for (let round = 0; round < 2; round++) {
    await act(async () => {
      await vi.advanceTimersByTimeAsync(1000);
    });
  }
}

test("the old answer stays while the next loads, and overtaken questions are dropped", async () => {
  const [first, slow, skipped, last] = [question(), question(), question(), question()];
  const { result, change } = follow(first.ask);
  await settle();
  first.calls[0]?.resolve("first");
  await settle();
  change(slow.ask);
  await settle();
  change(skipped.ask);
  change(last.ask);
  slow.calls[0]?.resolve("slow");
  await settle();
  expect(result.current).toMatchObject({ value: "first", loading: true });
  expect([slow.calls[0]?.signal.aborted, skipped.calls.length]).toEqual([true, 0]);
  last.calls[0]?.resolve("last");
  await settle();
  expect(result.current).toMatchObject({ value: "last", loading: false });
});

test("revisions wait for the request under way, and then ask once", async () => {
  const { ask, calls } = question();
  const { result, change } = follow(ask);
  await settle();
  change(ask, "1");
  change(ask, "2");
  calls[0]?.resolve("old");
  await settle();
  expect(result.current).toMatchObject({ value: "old", loading: false });
  calls[1]?.resolve("new");
  await settle();
  expect([result.current.value, calls.length]).toEqual(["new", 2]);
});

test("a failure can be tried again", async () => {
  const { ask, calls } = question();
  const { result } = follow(ask);
  await settle();
  calls[0]?.reject(new Error("Down."));
  await settle();
  expect(result.current.error?.message).toBe("Down.");
  await act(() => result.current.retry());
  await settle();
  calls[1]?.resolve("up");
  await settle();
  expect(result.current).toMatchObject({ value: "up", error: undefined });
});
