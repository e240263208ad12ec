import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { timerDispatcher } from "./timer-dispatcher.ts";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

function listening() {
  const dispatcher = timerDispatcher();
  const woken = [];
  const stop = dispatcher.listen(async (session) => void woken.push([session, Date.now()]));
  return { wake: dispatcher.wake, woken, stop };
}

it("wakes each session once, at the latest time asked for", () => {
  const { wake, woken } = listening();
  wake("a", 100);
  wake("b", 200);
  wake("a", 300);
  wake("overdue", -5);
  vi.runAllTimers();
  expect(woken).toEqual([
    ["overdue", 0],
    ["b", 200],
    ["a", 300],
  ]);
});

it("keeps no timer for a distant wake-up, or once it has been stopped", () => {
  const { wake, stop } = listening();
  wake("distant", 86_400_000);
  expect(vi.getTimerCount()).toBe(0);
  wake("a", 100);
  stop();
  wake("b", 100);
  expect(vi.getTimerCount()).toBe(0);
});
