import { BelayError } from "@agent/contracts";
import { describe, expect, it, vi } from "vitest";
import {
  calling,
  clock,
  collect,
  fakeStore,
  gate,
  pass,
  settle,
  setUp,
  taking,
  toolOf,
  transcript,
  untilAborted,
} from "../harness.fixture.ts";

describe("stopping a run", () => {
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
    await settle();
    expect(signals.read.aborted).toBe(true);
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
      tools: [toolOf("r", "read", () => clock().jump(1))],
      limits: { steps: 20_000 },
    });
    const run = await start();
    await new Promise(setImmediate);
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
});

describe("concurrency", () => {
  function meter() {
    let now = 0;
    const meter = async (value) => {
      meter.peak = Math.max(meter.peak ?? 0, ++now);
      await taking(10);
      now--;
      return value;
    };
    return meter;
  }

  it("runs a reply's reads side by side and its writes in order, and gives the results in the order asked", async () => {
    const [reads, writes, order] = [meter(), meter(), []];
    const tools = [
      toolOf("r", "read", ({ n }) => reads(n)),
      toolOf("w", "write", ({ n }) => writes(order.push(n) && n)),
    ];
    const { run, model } = await setUp([calling(["w", 1], ["r", 2], ["w", 3], ["r", 4], ["w", 5], ["r", 6]), "ok"], {
      tools,
    });
    await run();
    expect([reads.peak, writes.peak, order]).toEqual([3, 1, [1, 3, 5]]);
    expect(transcript(model.requests[1].messages).slice(2)).toEqual([1, 2, 3, 4, 5, 6].map((n) => `result: ${n}`));
  });

  it.each([
    [{ providers: { scripted: 2 } }, "models", 2],
    [{ models: 3 }, "models", 3],
    [{ tools: 2 }, "tools", 2],
    [{ sessions: 1 }, "models", 1],
  ])("shares %j among all runs", async (concurrency, measured, peak) => {
    const meters = { models: meter(), tools: meter() };
    const reply = ({ messages }) => meters.models(messages.length === 1 ? calling("r", "r", "r") : "ok");
    const { run } = await setUp(reply, { tools: [toolOf("r", "read", () => meters.tools(""))] }, { concurrency });
    const outcomes = await Promise.all(Array.from({ length: 6 }, () => run()));
    expect([outcomes.every(({ status }) => status === "done"), meters[measured].peak]).toEqual([true, peak]);
  });

  it("never starts a write that was cancelled while it waited for a slot", async () => {
    const [held, pay] = [gate(), vi.fn()];
    const tools = [toolOf("hold", "read", () => held.opened), toolOf("pay", "write", pay)];
    const { start, runtime } = await setUp(
      [calling("hold"), calling("pay"), "ok"],
      { tools },
      { concurrency: { tools: 1 } },
    );
    const holder = await start();
    for await (const { type } of holder.events()) if (type === "tool.started") break;
    const waiter = await start();
    for await (const { type } of waiter.events()) if (type === "model.finished") break;
    await new Promise(setImmediate);
    expect(await (await runtime.cancel(waiter.id)).outcome()).toMatchObject({ status: "cancelled", interrupts: [] });
    held.open();
    expect([(await holder.outcome()).status, pay.mock.calls]).toEqual(["done", []]);
  });
});

describe("a lease", () => {
  it("keeps a frozen driver's reply out of a run that another driver has taken over", async () => {
    const [store, stale, fresh] = [fakeStore(), gate(), gate()];
    const frozen = await setUp([() => stale.opened], {}, { store: { ...store, renew: () => gate().opened } });
    await frozen.start("go", { runId: "r", session: "s" });
    await pass(4000);
    const run = await (await setUp([() => fresh.opened], {}, { store })).runtime.resume("r");
    await settle();
    stale.open("stale");
    await settle();
    fresh.open("fresh");
    expect((await run.outcome()).output).toBe("fresh");
    expect((await store.read("s", 0)).join()).not.toContain("stale");
  });

  it("keeps a driver that froze after storing a write's intent from starting the write", async () => {
    const [store, thaw, pay] = [fakeStore(), gate(), vi.fn()];
    const tools = [toolOf("pay", "write", pay)];
    const freezing = {
      ...store,
      renew: (...args) => thaw.opened.then(() => store.renew(...args)),
      async append(session, batch) {
        const result = await store.append(session, batch);
        if (batch.sync) await thaw.opened;
        return result;
      },
    };
    await (await setUp([calling("pay")], { tools }, { store: freezing })).start("go", { runId: "r" });
    await pass(4000);
    const { runtime } = await setUp([], { tools }, { store });
    expect((await (await runtime.resume("r")).outcome()).interrupts).toMatchObject([{ kind: "unknown-outcome" }]);
    thaw.open();
    await settle();
    expect(pay).not.toHaveBeenCalled();
  });

  it("fences a frozen driver, and still records the write that it finishes", async () => {
    const store = fakeStore();
    const [began, bank] = [gate(), gate()];
    const pay = vi.fn(() => {
      began.open();
      return bank.opened;
    });
    const tools = [toolOf("pay", "write", pay)];
    // Its lease runs out at once, and it does not notice.
    const frozenStore = { ...store, acquire: (session) => store.acquire(session, 0), renew: async () => 0 };
    const frozen = await setUp([calling("pay"), "ok"], { tools }, { store: frozenStore });
    const run = await frozen.start();
    await began.opened;
    const other = await setUp(["ok"], { tools }, { store });
    expect((await (await other.runtime.resume(run.id)).outcome()).status).toBe("paused");
    bank.open("paid");
    await pass(5000);
    expect((await run.info()).status).toBe("done");
    expect(pay).toHaveBeenCalledOnce();
    expect(transcript(await other.runtime.history(run.session))).toContain("result: paid");
  });

  it.each(["write", "reply"])("lets a frozen driver's %s come after another has ended the run", async (slow) => {
    const store = fakeStore();
    const end = gate();
    const tools = [toolOf("pay", "write", () => end.opened)];
    const renew = vi.fn(store.renew).mockReturnValueOnce(gate().opened);
    const error = vi.fn();
    const logger = { debug() {}, info() {}, warn() {}, error };
    const frozen = await setUp(
      [slow === "write" ? calling("pay") : () => end.opened],
      { tools },
      { store: { ...store, renew }, logger },
    );
    await frozen.start("go", { runId: "r", session: "s" });
    await pass(4000);
    const { runtime } = await setUp(["ok"], { tools }, { store });
    const { interrupts } = await (await runtime.resume("r")).outcome();
    for (const { id } of interrupts) await (await runtime.answer(id, { type: "happened" })).outcome();
    // Reading brings the frozen driver's state up to date, and tells it nothing of its lease.
    await frozen.runtime.history("s");
    end.open("its own result");
    await pass(0);
    const last = transcript(await runtime.history("s")).at(-1);
    expect([last, error.mock.calls]).toEqual([
      slow === "write" ? expect.stringMatching(/its own result$/) : "assistant: ok",
      [],
    ]);
  });
});

describe("the executor", () => {
  it("passes every model and tool call through the executor as plain data", async () => {
    const crossed = [];
    let inside = 0;
    const executor = (standard) => ({
      async execute(task, options) {
        inside++;
        const result = JSON.parse(JSON.stringify(await standard.execute(JSON.parse(JSON.stringify(task)), options)));
        inside--;
        crossed.push({ task, result });
        return result;
      },
    });
    const within = (value) => () => (inside === 1 ? value : new Error("called around the executor"));
    const script = [new BelayError("outage", "503", { class: "transient" }), calling(["look", 1]), "ok"].map(within);
    const { run } = await setUp(script, { tools: [toolOf("look", "read", within("seen"))] }, { executor });
    const { runId, session, output } = await run();

    expect(output).toBe("ok");
    expect(crossed.map(({ task, result }) => [task.action ?? task.kind, task.attempt, result.status].join())).toEqual([
      "model,1,failure",
      "model,2,success",
      "prepare,1,success",
      "execute,1,success",
      "model,1,success",
    ]);
    expect(crossed[3].result.output.content).toEqual([{ type: "text", text: "seen" }]);
    for (const { task, result } of crossed) {
      expect(task).toMatchObject({
        traceId: crossed[0].task.traceId,
        retry: { attempts: 4 },
        contextRef: { session, runId },
      });
      expect(result).toMatchObject({ taskId: task.id, usage: { durationMs: expect.any(Number) } });
    }
  });

  it("treats a write whose executor threw as unknown, and any other task as failed", async () => {
    const breaking = (action) => (standard) => ({
      execute: (task, options) =>
        task.action === action ? Promise.reject(new Error("lost")) : standard.execute(task, options),
    });
    const outcomeWith = async (action) =>
      (
        await setUp([calling("pay")], { tools: [toolOf("pay", "write", () => "")] }, { executor: breaking(action) })
      ).run();
    expect((await outcomeWith("execute")).status).toBe("paused");
    expect((await outcomeWith("prepare")).error.code).toBe("executor_failed");
  });

  it("gives a user's logger one record for each model and tool call", async () => {
    const records = [];
    const at = (level) => (fields, message) => {
      records.push({ level, message, ...fields });
    };
    const logger = Object.fromEntries(["debug", "info", "warn", "error"].map((level) => [level, at(level)]));
    const { start } = await setUp(
      [calling("look", "absent"), "ok"],
      { tools: [toolOf("look", "read", () => "private")] },
      { logger },
    );
    const run = await start();
    expect((await run.outcome()).status).toBe("done");
    expect(records.map(({ level, message, tool }) => [level, message, tool].join())).toEqual([
      "info,model call,",
      "warn,tool call,absent",
      "info,tool call,look",
      "info,model call,",
    ]);
    const { traceId } = await run.info();
    for (const record of records)
      expect(record).toMatchObject({ layer: "capability", component: expect.any(String), traceId });
    expect(JSON.stringify(records)).not.toContain("private");
  });
});
