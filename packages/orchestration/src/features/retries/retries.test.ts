import { BelayError, ToolError } from "@agent/contracts";
import { describe, expect, it, vi } from "vitest";
import { crashEverywhere } from "../../crashes.fixture.ts";
import { calling, collect, scriptedModel, setUp, toolOf, transcript, untilAborted } from "../../harness.fixture.ts";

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

describe("fallbacks", () => {
  const outage = new BelayError("model_error", "It is down.", { class: "transient" });
  const look = toolOf("look", "read", () => "ok");
  const named = (id, script, price) => scriptedModel(script, { id, price });
  const triedIn = async (run) =>
    (await collect(run.events()))
      .filter(({ type }) => type === "model.started")
      .map(({ data }) => data.model.split("/")[1]);

  it("gives each model its own retries, stays on the one that works, and starts the next run on the first", async () => {
    const model = [named("a", [outage, outage, "again"]), named("b", [outage, calling("look"), "ok"])];
    const { start } = await setUp([], { model, tools: [look], retry: { attempts: 2, baseMs: 1 } });
    expect(await triedIn(await start("go", { session: "s" }))).toEqual(["a", "a", "b", "b", "b"]);
    expect(await triedIn(await start("more", { session: "s" }))).toEqual(["a"]);
  });

  it("goes back to the first model when the fallback fails in a later step", async () => {
    const model = [named("a", [outage, "ok"]), named("b", [calling("look"), outage])];
    const run = await (await setUp([], { model, tools: [look], retry: { attempts: 1 } })).start();
    expect([await triedIn(run), (await run.outcome()).output]).toEqual([["a", "b", "b", "a"], "ok"]);
  });

  it("does not sit out a long wait, names every model when all fail, and resumes on the first", async () => {
    const later = new BelayError("rate_limited", "Wait.", { class: "transient", retryAfterMs: 3_600_000 });
    const { run, runtime } = await setUp([], { model: [named("a", [later, "ok"]), named("b", () => outage)] });
    const { error, runId } = await run();
    expect(error).toEqual({
      code: "model_error",
      message: 'It is down. Tried 4 times. Before it, "scripted/a" failed (rate_limited).',
    });
    expect((await (await runtime.resume(runId)).outcome()).output).toBe("ok");
  });

  it("does not hide a bad key behind a fallback, nor pass a limit for one", async () => {
    const spare = named("b", []);
    const refused = await setUp([], { model: [named("a", [new BelayError("auth_failed", "Bad key.")]), spare] });
    const limited = await setUp([], {
      model: [named("a", [outage]), spare],
      retry: { attempts: 1 },
      limits: { modelCalls: 1 },
    });
    expect([(await refused.run()).error.code, (await limited.run()).error.code, spare.requests]).toEqual([
      "auth_failed",
      "budget_exceeded",
      [],
    ]);
  });

  it("makes a write once through a fallback, wherever it crashes", async () => {
    const { crashes } = await crashEverywhere(() => {
      let paid = 0;
      const spare = named("b", ({ messages }) => (messages.at(-1).role === "tool" ? "Paid." : calling("pay")));
      const tools = [toolOf("pay", "write", () => ++paid)];
      return {
        agent: { name: "a", model: [named("a", () => outage), spare], tools, retry: { attempts: 1 } },
        input: "go",
        assert: ({ outcome }) => expect([outcome.output, paid]).toEqual(["Paid.", 1]),
      };
    });
    expect(crashes).toBeGreaterThan(10);
  });
});
