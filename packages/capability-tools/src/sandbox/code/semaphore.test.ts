import { expect, it } from "vitest";
import { Semaphore } from "./semaphore.ts";

it("runs jobs in order, and loses no slot to one that fails or gives up", async () => {
  const slots = new Semaphore(1);
  const { signal } = new AbortController();
  const impatient = new AbortController();
  const ran = [];
  let fail: (error: Error) => void;
  const first = slots.run(
    () =>
      new Promise((_, reject) => {
        fail = reject;
      }),
    signal,
  );
  const [second, ...rest] = [impatient.signal, signal, signal].map((own, at) =>
    slots.run(async () => ran.push(at), own),
  );
  impatient.abort(new Error("gave up"));
  await expect(second).rejects.toThrow("gave up");
  expect(ran).toEqual([]);
  fail(new Error("failed"));
  await expect(first).rejects.toThrow("failed");
  await Promise.all(rest);
  await slots.run(async () => ran.push("later"), signal);
  expect(ran).toEqual([1, 2, "later"]);
});
