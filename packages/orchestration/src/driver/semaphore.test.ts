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

it("lets scopes take turns at a single slot", () => {
  const semaphore = new Semaphore(() => ({ total: 1, own: Infinity, isShared: true }));
  const served = [];
  const tickets = [..."aaaabbc"].map((scope) => ({ scope, ticket: semaphore.take(() => {}, scope) }));
  while (tickets.length > 0) {
    const [{ scope, ticket }] = tickets.splice(
      tickets.findIndex((one) => one.ticket.granted),
      1,
    );
    served.push(scope);
    ticket.release();
  }
  expect(served.join("")).toBe("abcabaa");
});
