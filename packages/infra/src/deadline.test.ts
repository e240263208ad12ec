import { getEventListeners } from "node:events";
import { expect, it, onTestFinished, vi } from "vitest";
import { withDeadline } from "./deadline.ts";

it("gives up on work that ignores its signal, and still hands over its late result", async () => {
  let finish: (value: string) => void;
  let inner: AbortSignal;
  const result = await withDeadline(5, new AbortController().signal, (signal) => {
    inner = signal;
    return new Promise((resolve) => {
      finish = resolve;
    });
  });
  expect([result.status, inner.aborted]).toEqual(["timeout", true]);
  finish("late");
  expect(await result.late).toEqual({ status: "returned", value: "late" });
});

it("starts nothing once aborted, and survives work that aborts it", async () => {
  const controller = new AbortController();
  let runs = 0;
  const work = () => {
    runs++;
    controller.abort();
  };
  expect((await withDeadline(1000, controller.signal, work)).status).toBe("cancelled");
  expect((await withDeadline(1000, controller.signal, work)).status).toBe("cancelled");
  expect(runs).toBe(1);
});

it("leaves no listener, and takes a timeout too long for a timer", async () => {
  const { signal } = new AbortController();
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const result = withDeadline(2 ** 40, signal, () => new Promise((resolve) => setTimeout(resolve, 20, 1)));
  await vi.advanceTimersByTimeAsync(20);
  expect(await result).toEqual({ status: "returned", value: 1 });
  expect(vi.getTimerCount()).toBe(0);
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

it("lets the work move its deadline, but sets no timer once it is over", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let restart: (ms: number) => void;
  const ended = vi.fn();
  void withDeadline(100, new AbortController().signal, (_, given) => {
    restart = given;
    return new Promise(() => {});
  }).then(ended);
  await vi.advanceTimersByTimeAsync(99);
  restart(50);
  await vi.advanceTimersByTimeAsync(49);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  restart(50);
  expect([ended.mock.calls[0][0].status, vi.getTimerCount()]).toEqual(["timeout", 0]);
});
