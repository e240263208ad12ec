import { expect, it, onTestFinished, vi } from "vitest";
import { patienceMs, sse } from "./sse.ts";

it("makes no frame that its client has not asked for, and drops a client that has stopped reading", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let [made, held] = [0, undefined];
  const service = {
    replying() {},
    holdStream(signal) {
      held = signal;
    },
  };
  const response = sse(service, async function* () {
    for (;;) yield `frame ${++made}`;
  });
  const reader = response.body.getReader();
  for (const _ of [0, 1, 2]) await reader.read();
  await vi.advanceTimersByTimeAsync(patienceMs - 1);
  expect([made, held.aborted]).toEqual([2, false]);
  await vi.advanceTimersByTimeAsync(patienceMs);
  expect(held.aborted).toBe(true);
  await expect(reader.read()).rejects.toThrow("stopped reading");
});
