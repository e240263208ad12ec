import { describe, expect, it, vi } from "vitest";
import { calling, collect, gate, setUp, toolOf, transcript, untilAborted } from "../harness.fixture.ts";
import { BelayError, ToolError } from "../index.ts";

const outage = (options = {}) => new BelayError("outage", "503.", { class: "transient", ...options });
const look = toolOf("look", "read", () => "seen");
const usage = { inputTokens: 100, outputTokens: 10 };

describe("transient errors", () => {
  it("are tried again after the server's wait, and what they used is counted", async () => {
    const { start } = await setUp([outage({ retryAfterMs: 40, usage }), { text: "ok", usage }]);
    const run = await start();
    const events = await collect(run.events());
    const failed = events.find(({ type }) => type === "model.failed");
    expect(Date.parse(failed.data.retryAt) - Date.parse(failed.at)).toBeGreaterThanOrEqual(40);
    expect(events.findLast(({ type }) => type === "model.started").at >= failed.data.retryAt).toBe(true);
    expect((await run.outcome()).usage).toEqual({
      modelCalls: 2,
      toolCalls: 0,
      inputTokens: 200,
      outputTokens: 20,
      costUsd: null,
    });
  });

  it("fail the run after four attempts, and resume gives four more", async () => {
    const { run, runtime, model } = await setUp([...Array(7).fill(outage()), "ok"]);
    const failed = await run();
    expect([failed.error, model.requests.length]).toEqual([{ code: "outage", message: "503. Tried 4 times." }, 4]);
    expect((await (await runtime.resume(failed.runId)).outcome()).output).toBe("ok");
  });

  it("fail at once when the server's wait is too long to sit out", async () => {
    const { run } = await setUp([outage({ retryAfterMs: 3_600_000 })]);
    expect((await run()).error.message).toMatch(/wait of 60 minutes/);
  });

  it.each(["read", "idempotent"])("of a %s tool keep their key, then reach the model", async (effect) => {
    const slow = vi.fn((_, { signal }) => untilAborted(signal));
    const tools = [toolOf("slow", effect, slow, { timeoutMs: 5 })];
    const { run, model } = await setUp([calling("slow"), "sorry"], { tools, retry: { attempts: 2, baseMs: 1 } });
    expect((await run()).status).toBe("done");
    const keys = slow.mock.calls.map(([, context]) => context.idempotencyKey);
    expect(keys).toEqual([keys[0], keys[0]]);
    expect(transcript(model.requests[1].messages).at(-1)).toBe("error: slow did not finish in 5 ms.");
  });
});

describe("correctable errors", () => {
  const bad = { calls: [{ name: "look", input: { n: "x" } }] };

  it("fail the run when three corrections in a row have not helped", async () => {
    const script = [
      bad,
      calling("absent"),
      calling("look"),
      bad,
      { ...calling("look"), finish: "length" },
      { reasoning: "hm" },
      bad,
    ];
    const { run, model } = await setUp(script, { tools: [look] });
    expect(await run()).toMatchObject({ usage: { toolCalls: 1 }, error: { code: "too_many_corrections" } });
    model.assertDone();
  });

  it("are fatal with corrections: 0", async () => {
    const { run } = await setUp([calling("absent")], { tools: [look], limits: { corrections: 0 } });
    expect((await run()).error.message).toMatch(/no tool named "absent". The tools are: look/);
  });

  it("that a tool throws are bounded by steps instead", async () => {
    const tools = [toolOf("look", "read", () => Promise.reject(new Error("boom")))];
    const { run } = await setUp(() => calling("look"), { tools, limits: { corrections: 0 } });
    expect(await run()).toMatchObject({ usage: { modelCalls: 10 }, error: { code: "budget_exceeded" } });
  });
});

describe("fatal errors", () => {
  it("of a tool fail the run, and resume makes the call again", async () => {
    const pay = vi.fn().mockRejectedValueOnce(new ToolError("No credit.", { class: "fatal", code: "no_credit" }));
    const { run, runtime } = await setUp([calling("pay"), "ok"], { tools: [toolOf("pay", "write", pay)] });
    const failed = await run();
    expect(failed.error).toEqual({ code: "no_credit", message: "No credit." });
    expect((await (await runtime.resume(failed.runId)).outcome()).status).toBe("done");
    expect(pay).toHaveBeenCalledTimes(2);
  });

  it("leave a session that can go on, after which the failed run is superseded", async () => {
    const tools = [toolOf("pay", "write", () => Promise.reject(new ToolError("No.", { class: "fatal" })))];
    const { run, runtime } = await setUp([calling("pay", ["pay", 2]), "ok"], { tools });
    const failed = await run("go", { session: "s" });
    expect((await run("never mind", { session: "s" })).status).toBe("done");
    await expect(runtime.resume(failed.runId)).rejects.toMatchObject({ code: "superseded" });
  });

  it("of the instructions fail the run before it speaks", async () => {
    const { run, runtime } = await setUp([], { instructions: ({ data }) => data.name });
    const { error, session } = await run();
    expect([error.code, await runtime.history(session)]).toEqual(["instructions_failed", []]);
  });
});

describe("limits", () => {
  it.each([
    ["steps", 2],
    ["modelCalls", 2],
    ["tokens", 250],
    ["costUsd", 0.3],
  ])("on %s stop the run, and resume can raise them", async (name, limit) => {
    const step = { ...calling("look"), usage };
    const price = { inputPerMTok: 1000, outputPerMTok: 2000 };
    const { run, runtime } = await setUp([step, step, "ok"], { tools: [look], price, limits: { [name]: limit } });
    const { runId, ...failed } = await run();
    expect(failed).toMatchObject({ error: { code: "budget_exceeded" }, usage: { modelCalls: 2, costUsd: 0.24 } });
    expect((await (await runtime.resume(runId)).outcome()).status).toBe("failed");
    const raised = await (await runtime.resume(runId, { limits: { [name]: limit * 2 } })).outcome();
    expect(raised).toMatchObject({ output: "ok", usage: { modelCalls: 3, toolCalls: 2 } });
  });

  it("on time abort the model", async () => {
    const { run } = await setUp([(_, { signal }) => untilAborted(signal)]);
    expect((await run("go", { limits: { durationMs: 30 } })).error.message).toMatch(/durationMs=30/);
  });

  it("on time leave out a pause", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    try {
      const tools = [toolOf("pay", "write", () => gate().opened, { timeoutMs: 1 })];
      const { run, runtime } = await setUp([calling("pay"), "ok"], { tools, limits: { durationMs: 60_000 } });
      const { interrupts } = await run();
      vi.setSystemTime(Date.now() + 86_400_000);
      expect((await (await runtime.answer(interrupts[0].id, { type: "happened" })).outcome()).status).toBe("done");
    } finally {
      vi.useRealTimers();
    }
  });

  it("on cost need a price", async () => {
    await expect(setUp([], { limits: { costUsd: 1 } })).rejects.toMatchObject({ code: "invalid_config" });
    await expect((await setUp([])).start("go", { limits: { costUsd: 1 } })).rejects.toThrow(/price .* is not known/);
  });
});

describe("concurrency", () => {
  function meter() {
    let now = 0;
    const meter = async (value) => {
      meter.peak = Math.max(meter.peak ?? 0, ++now);
      await new Promise((resolve) => setTimeout(resolve, 10));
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
