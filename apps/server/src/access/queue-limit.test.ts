import { gate } from "@agent/test-kit";
import { expect, it } from "vitest";
import { QueueLimit } from "./queue-limit.ts";

it("refuses a rush after one count, for which a scope that has room does not wait", async () => {
  let [counts, counted] = [0, Promise.resolve()];
  const queue = new QueueLimit(async () => {
    counts++;
    await counted;
    return [{ scope: "flood", count: 90 }];
  });
  const limit = { total: 100, own: Infinity, isShared: true };
  const admit = (scope) =>
    queue
      .admit(
        scope,
        limit,
        async () => "started",
        () => new Error("refused"),
      )
      .catch(({ message }) => message);
  expect(await admit("flood")).toBe("refused");

  const store = gate();
  counted = store.opened;
  const rush = Promise.all(Array.from({ length: 500 }, () => admit("flood")));
  expect(await admit("quiet")).toBe("started");
  store.open();
  expect([new Set(await rush), counts]).toEqual([new Set(["refused"]), 2]);
});
