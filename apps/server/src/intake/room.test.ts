import { expect, it, onTestFinished, vi } from "vitest";
import { Room } from "./room.ts";

it("keeps its last quarter for a scope that holds nothing", () => {
  const room = new Room(100);
  const taken = [
    ["a", 40],
    ["a", 35],
    ["a", 1],
    ["b", 26],
    ["b", 25],
  ].map(([scope, bytes]) => room.tryTake(scope, bytes));
  expect(taken).toEqual([true, true, false, false, true]);
});

it("lets a scope that holds little go on taking from that quarter, as a body does while it arrives", () => {
  const room = new Room(100);
  room.tryTake("a", 75);
  expect([2, 4, 4, 8].map((bytes) => room.tryTake("b", bytes))).toEqual([true, true, true, false]);
});

it("takes any amount while it is empty", () => {
  expect(new Room(100).tryTake("a", 500)).toBe(true);
});

it("gives what is freed to the scope that holds the least, and refuses the rest after their wait", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const room = new Room(100);
  for (const bytes of [5, 70]) room.tryTake("a", bytes);
  const waiting = [room.take("a", 60, 1_000), room.take("b", 60, 1_000)];
  room.free("a", 70);
  await vi.advanceTimersByTimeAsync(1_000);
  expect(await Promise.all(waiting)).toEqual([false, true]);
});
