import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { lateness, timedFetch } from "./timed-fetch.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** A server that sends its headers if it is given a `type`, and then only what the test writes. */
function silentServer(type?: string) {
  const seen = { lateness: [], write: (_: string) => {} };
  onTestFinished(lateness.listen((isLate) => seen.lateness.push(isLate)));
  vi.stubGlobal("fetch", (_, { signal }) => {
    if (!type) return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const body = new ReadableStream({
      start(controller) {
        seen.write = (text) => controller.enqueue(new TextEncoder().encode(text));
        signal.addEventListener("abort", () => controller.error(signal.reason));
      },
    });
    return Promise.resolve(new Response(body, { headers: { "content-type": type } }));
  });
  return seen;
}

it.each([
  ["the headers", undefined, 0, 5000, 20_000],
  ["the headers of slow work", undefined, 60_000, 65_000, 80_000],
  ["a body", "application/json", 0, 5000, 20_000],
  ["an event stream", "text/event-stream", 0, 25_000, 40_000],
])("reports a silence before %s, and then gives up", async (_, type, extraMs, lateMs, lostMs) => {
  const server = silentServer(type);
  const failed = vi.fn();
  void timedFetch("v1/me", {}, extraMs)
    .then((response) => response.text())
    .catch(failed);
  await vi.advanceTimersByTimeAsync(lateMs - 1);
  expect(server.lateness).toEqual([]);
  await vi.advanceTimersByTimeAsync(lostMs - lateMs);
  expect([server.lateness, failed.mock.calls.length]).toEqual([[true], 0]);
  await vi.advanceTimersByTimeAsync(1);
  expect([server.lateness, failed.mock.calls.length]).toEqual([[true, false], 1]);
});

it("keeps a stream open for as long as its heartbeat comes, and leaves no timer once it is aborted", async () => {
  const server = silentServer("text/event-stream");
  const [leaving, failed] = [new AbortController(), vi.fn()];
  void (await timedFetch("v1/events", { signal: leaving.signal })).text().catch(failed);
  for (let beats = 0; beats < 10; beats++) {
    await vi.advanceTimersByTimeAsync(15_000);
    server.write(":\n\n");
  }
  expect([server.lateness, failed.mock.calls]).toEqual([[], []]);
  leaving.abort();
  await vi.advanceTimersByTimeAsync(0);
  expect(vi.getTimerCount()).toBe(0);
});
