import { expect, it, vi } from "vitest";
import {
  agent,
  bossOf,
  clock,
  fakeDispatcher,
  fakeStore,
  flow,
  gate,
  launch,
  pass,
  saying,
  scriptedModel,
  settle,
  toolOf,
  using,
} from "../harness.fixture.ts";

const concurrency = { sessions: 2 };
const statusOf = async (run) => (await run.info()).status;
const sleeper = (name = "sleeper") => flow({ name, run: (_, ctx) => ctx.sleep("nap", 59_000) });

const waiters = {
  "a sleep": sleeper,
  "a sleep beside a question": () =>
    flow({ name: "asker", run: (_, ctx) => Promise.all([ctx.sleep("nap", 59_000), ctx.ask("q", "Well?")]) }),
  "a child that sleeps": () => bossOf([sleeper()]),
  "a back-off": () => {
    const error = { class: "transient", code: "overloaded", message: "Busy.", retryAfterMs: 25_000 };
    return agent({ name: "patient", model: scriptedModel(() => ({ error })) });
  },
  "an approval": () => using("payer", toolOf("pay", "write", vi.fn(), { needsApproval: true })),
  "a write that has outlived its timeout": () =>
    using(
      "payer",
      toolOf("pay", "write", () => gate().opened, { timeoutMs: 10, idempotent: true }),
    ),
};

it.each(Object.keys(waiters))("keeps no run waiting for a slot behind %s", async (kind) => {
  clock({ skipsWaits: false });
  const { start, runtime } = await launch([waiters[kind](), saying("quick", "ok")], { concurrency });
  const waiting = await Promise.all([1, 2, 3, 4, 5].map(() => start()));
  await pass(100);
  const quick = await runtime.start("quick", "go");
  await settle();
  expect(await statusOf(quick)).toBe("done");
  for (const run of waiting) expect(await statusOf(run)).toMatch(/running|paused/);
});

it("lets no more sessions work at once than it has slots, when many wake together", async () => {
  const working = { now: 0, most: 0 };
  const work = async () => {
    working.most = Math.max(working.most, ++working.now);
    await new Promise((resolve) => clock().after(100, resolve));
    working.now--;
  };
  const run = (_, ctx) => ctx.sleep("nap", 1000).then(() => ctx.step("work", work));
  const world = await launch(flow({ name: "f", run }), { concurrency });
  const outcomes = await Promise.all([1, 2, 3, 4, 5, 6].map(() => world.run()));
  expect([outcomes.map(({ status }) => status), working.most]).toEqual([Array(6).fill("done"), 2]);
});

it("lets a run that has slept go on before the runs that have yet to begin", async () => {
  const order = [];
  const work = (name) => () => new Promise((resolve) => clock().after(100, resolve)).then(() => order.push(name));
  const agents = [
    flow({ name: "early", run: (_, ctx) => ctx.sleep("nap", 50).then(() => ctx.step("work", work("early"))) }),
    flow({ name: "late", run: (_, ctx) => ctx.step("work", work("late")) }),
  ];
  const { runtime } = await launch(agents, { concurrency: { sessions: 1 } });
  const runs = await Promise.all(["early", "late", "late", "late"].map((name) => runtime.start(name, "go")));
  await Promise.all(runs.map((run) => run.outcome()));
  expect(order).toEqual(["late", "early", "late", "late"]);
});

it("cancels a sleeping run and a queued one while every slot is taken", async () => {
  clock({ skipsWaits: false });
  const held = gate();
  const { start, runtime } = await launch([sleeper(), saying("slow", () => held.opened.then(() => "ok"))], {
    concurrency,
  });
  const sleeping = await start();
  await settle();
  const [first, , queued, last] = await Promise.all([1, 2, 3, 4].map(() => runtime.start("slow", "go")));
  await settle();
  await Promise.all([sleeping, queued].map(({ id }) => runtime.cancel(id)));
  await settle();
  expect(await Promise.all([sleeping, queued, first].map(statusOf))).toEqual(["cancelled", "cancelled", "running"]);
  held.open();
  await settle();
  expect(await statusOf(last)).toBe("done");
});

it("ends a wake-up when its run begins to wait, so that a queue's job and the sweep go on", async () => {
  clock({ skipsWaits: false });
  const store = fakeStore();

  const agents = [sleeper(), saying("quick", "ok")];
  const front = await launch(agents, { store, role: "front", dispatcher: fakeDispatcher() });
  for (let count = 0; count < 6; count++) await front.start();
  await pass(1);
  await front.runtime.start("quick", "go", { runId: "quick" });
  const { runtime } = await launch(agents, { store, role: "worker", concurrency, sweepMs: 1000 });
  await pass(3000);
  expect(await statusOf(await runtime.get("quick"))).toBe("done");
  expect(await runtime.runs({ status: "running" })).toHaveLength(6);
});
