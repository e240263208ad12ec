import { expect, it, onTestFinished, vi } from "vitest";
import { slowClientMs, sse } from "./sse.ts";

it("makes no frame that its client has not asked for, and drops a client that has stopped reading", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let [made, held] = [0, undefined];
  const service = {
    trackReply() {},
    countStream(signal) {
      held = signal;
    },
  };
  const response = sse(service, async function* () {
    for (;;) yield `frame ${++made}`;
  });
  const reader = response.body.getReader();
  for (const _ of [0, 1, 2]) await reader.read();
  await vi.advanceTimersByTimeAsync(slowClientMs - 1);
  expect([made, held.aborted]).toEqual([2, false]);
  await vi.advanceTimersByTimeAsync(slowClientMs);
  expect(held.aborted).toBe(true);
  await expect(reader.read()).rejects.toThrow("stopped reading");
});
