import { expect, it } from "vitest";
import { Semaphore } from "./semaphore.ts";

it("serves in order, skips those who left, and counts a repeated release once", () => {
  const semaphore = new Semaphore(1);
  const woken = [];
  const [a, b, c, d] = [..."abcd"].map((name) => semaphore.take(() => woken.push(name)));
  b.release();
  a.release();
  a.release();
  expect([woken, c.granted, d.granted]).toEqual([["c"], true, false]);
  c.release();
  d.release();
  expect([semaphore.take(() => {}).granted, semaphore.take(() => {}).granted]).toEqual([true, false]);
});
