import { expect, it, onTestFinished, vi } from "vitest";
import { Pacer } from "./pacer.ts";

/** A pacer whose jobs take 1 ms each, on a loop in which other work takes `otherMs` of each turn. */
function paced(otherMs = 0) {
  let [now, turn] = [0, 0];
  const stopwatch = vi.spyOn(performance, "now").mockImplementation(() => now);
  const count = () => {
    [now, turn, counter] = [now + otherMs, turn + 1, setImmediate(count)];
  };
  let counter = setImmediate(count);
  onTestFinished(() => {
    clearImmediate(counter);
    stopwatch.mockRestore();
  });
  const [pacer, order] = [new Pacer(), []];
  const job = async (line) => {
    await pacer.next(line);
    order.push(line);
    now++;
    return turn;
  };
  return { job, order, all: (lines) => Promise.all([...lines].map(job)) };
}

it("lets each line's first jobs go on at once, and its backlog go on with one job in a turn", async () => {
  const { all, order } = paced();
  const turns = await all(`${"a".repeat(20)}bbbbbbc`);
  expect(order.join("")).toMatch(/^aaaabbbbcababa+$/);
  expect(new Set(turns.slice(10, 20)).size).toBe(10);
});

it("lets a quiet line's jobs pass a backlog, which still gets a part of the time", async () => {
  const { all, job, order } = paced();
  const backlog = all("a".repeat(24));
  for (const line of "b".repeat(25)) await job(line);
  await backlog;
  expect(order.join("")).toMatch(/^a{4}b{5,}a{4,5}b{8,}a{4,5}b+a/);
});

it("gives a backlog more jobs in a turn when other work makes the turns long", async () => {
  const turns = await paced(20).all("a".repeat(44));
  expect(new Set(turns).size).toBe(5);
});
