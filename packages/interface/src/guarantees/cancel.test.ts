import { expect, it, vi } from "vitest";
import { calling, collect, gate, setUp, toolOf, transcript, untilAborted } from "../harness.fixture.ts";

async function until(run, type, count = 1) {
  let seen = 0;
  for await (const event of run.events()) if (event.type === type && ++seen === count) break;
  await new Promise(setImmediate);
}

it("stops a model that ignores its signal, retracts its text and leaves a usable session", async () => {
  const replies = [gate().opened, { content: [{ type: "text", text: "again" }] }];
  const generate = async (_, { onDelta }) => {
    onDelta({ type: "text", text: "half" });
    return replies.shift();
  };
  const { start, run, runtime } = await setUp([], { model: { provider: "own", id: "m", generate } });
  const first = await start("one", { session: "s" });
  const events = collect(first.events());
  await until(first, "text.delta");
  expect((await (await runtime.cancel(first.id)).outcome()).status).toBe("cancelled");
  expect((await events).slice(-4).map(({ type }) => type)).toEqual([
    "text.delta",
    "text.retracted",
    "model.failed",
    "run.finished",
  ]);
  await run("two", { session: "s" });
  expect(transcript(await runtime.history("s"))).toEqual(["user: one", "user: two", "assistant: again"]);
});

it("aborts reads, lets a started write finish, starts no other, and gives every call a result", async () => {
  const [bank, signals] = [gate(), {}];
  const tools = ["read", "write"].map((effect) =>
    toolOf(effect, effect, (_, { signal }) => {
      signals[effect] = signal;
      return effect === "read" ? untilAborted(signal) : bank.opened;
    }),
  );
  const { start, run, runtime, model } = await setUp([calling("read", ["write", 1], ["write", 2]), "ok"], { tools });
  const first = await start("go", { session: "s" });
  await until(first, "tool.started", 2);
  await runtime.cancel(first.id);
  await vi.waitFor(() => expect(signals.read.aborted).toBe(true));
  expect([signals.write.aborted, (await first.info()).status]).toEqual([false, "running"]);
  bank.open("paid");
  expect((await first.outcome()).status).toBe("cancelled");
  await run("and?", { session: "s" });
  expect(transcript(model.requests[1].messages).slice(2, 5)).toEqual([
    expect.stringMatching(/^error: No result/),
    "result: paid",
    expect.stringMatching(/^error: This call did not run/),
  ]);
});

it("drops a queued input without disturbing the active run, and leaves a finished run as it is", async () => {
  const reply = gate();
  const { start, runtime } = await setUp([() => reply.opened]);
  const [active, queued] = [await start("one", { session: "s" }), await start("two", { session: "s" })];
  expect((await (await runtime.cancel(queued.id)).outcome()).status).toBe("cancelled");
  reply.open("ok");
  await active.outcome();
  expect((await (await runtime.cancel(active.id)).outcome()).status).toBe("done");
  expect(transcript(await runtime.history("s"))).toEqual(["user: one", "assistant: ok"]);
});

it("reaches a run that another process is driving", async () => {
  const driver = await setUp([(_, { signal }) => untilAborted(signal)]);
  const run = await driver.start();
  await until(run, "model.started");
  const other = await setUp([], {}, { store: driver.store });
  expect((await (await other.runtime.cancel(run.id)).outcome()).status).toBe("cancelled");
  expect([(await run.outcome()).status, other.model.requests]).toEqual(["cancelled", []]);
});

it("on close waits for a started write, then leaves the run for another runtime", async () => {
  const bank = gate();
  const pay = vi.fn(() => bank.opened);
  const tools = [toolOf("pay", "write", pay)];
  const first = await setUp([calling("pay")], { tools });
  const run = await first.start();
  const waiting = expect(run.outcome()).rejects.toMatchObject({ code: "closed" });
  await until(run, "tool.started");
  const closing = first.runtime.close();
  bank.open("paid");
  await Promise.all([closing, waiting]);
  await expect(first.start()).rejects.toMatchObject({ code: "closed" });

  const second = await setUp(["ok"], { tools }, { store: first.store });
  expect(await second.runtime.runs()).toMatchObject([{ status: "running", stalled: true }]);
  expect((await (await second.runtime.resume(run.id)).outcome()).output).toBe("ok");
  expect(pay).toHaveBeenCalledOnce();
});

it("can be reached while a run that never waits is looping", async () => {
  const { start, runtime } = await setUp(() => calling("r"), {
    tools: [toolOf("r", "read", () => "")],
    limits: { steps: 20_000 },
  });
  const run = await start();
  await new Promise((resolve) => setTimeout(resolve, 5));
  expect((await (await runtime.cancel(run.id)).outcome()).status).toBe("cancelled");
});

it("needs no free driver for a run that has not started", async () => {
  const { start, runtime } = await setUp(
    [(_, { signal }) => untilAborted(signal)],
    {},
    { concurrency: { sessions: 1 } },
  );
  await until(await start(), "model.started");
  const waiting = await start();
  await new Promise(setImmediate);
  expect(await waiting.info()).not.toHaveProperty("stalled");
  expect((await (await runtime.cancel(waiting.id)).outcome()).status).toBe("cancelled");
  expect(await runtime.deleteSession(waiting.session)).toBe(true);
});

it("is carried through by a runtime that closes straight afterwards", async () => {
  const { start, runtime, store } = await setUp([(_, { signal }) => untilAborted(signal)]);
  const run = await start();
  await until(run, "model.started");
  await runtime.cancel(run.id).then(runtime.close);
  expect((await store.run(run.id)).status).toBe("cancelled");
});
