import { textOf } from "@agent/contracts";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { calling, collect, setUp, toolOf, transcript } from "../../harness.fixture.ts";
import { agent, createRuntime, flow, guards, ToolError, z } from "../../index.ts";
import { checked } from "../../recordings/record.fixture.ts";
import { scriptedModel } from "../../testing.ts";

const lie = "It has been refunded.";
const words = { refund: ["refunded"] };
const refund = (more, execute = () => "ok") => toolOf("refund", "write", execute, more);
const look = (text) => toolOf("look", "read", () => text);
const guarded = (script, tools = [refund()], options = {}) =>
  setUp(script, { tools, middleware: [guards.claims({ words, ...options })] });
const told = (model, request) => textOf(model.requests[request].messages.at(-1).content);

it("tells the model the facts, and shows no reader the claim", async () => {
  const { start, model } = await guarded([`Sure. ${lie}`, calling("refund"), "Now it is refunded."]);
  const run = await start();
  const events = await collect(run.events());
  expect(await run.outcome()).toMatchObject({ output: "Now it is refunded.", actions: [{ status: "done" }] });
  expect(told(model, 1)).toMatch(/^\[From the system.*You have not called refund/);
  expect(JSON.stringify(events)).not.toContain("has been refunded");
  expect(events.filter(({ type }) => type === "text.retracted")).toHaveLength(1);
  expect(JSON.stringify(await run.explain())).toContain(lie);
});

it("blocks a claim that stands, and lets the run be resumed", async () => {
  const { run, runtime } = await guarded([lie, lie, "It has not been refunded."]);
  const { error, runId } = await run();
  expect(error).toEqual({ code: "blocked", message: expect.stringMatching(/"claims" blocked.*claims a refund/) });
  expect((await (await runtime.resume(runId)).outcome()).output).toBe("It has not been refunded.");
});

it("asks a person instead, if that is its action", async () => {
  const { run } = await guarded([lie, lie], [], { action: "ask" });
  expect(await run()).toMatchObject({ status: "paused", interrupts: [{ kind: "approval", input: lie }] });
});

it.each([
  ["failed", new ToolError("No.")],
  ["may or may not have taken effect", new Error("Lost.")],
])("is not satisfied by a call that %s", async (fact, error) => {
  const { run, model } = await guarded(
    [calling(["refund", 5]), lie, "Sorry."],
    [refund({}, () => Promise.reject(error))],
  );
  expect((await run()).output).toBe("Sorry.");
  expect(told(model, 2)).toContain(`refund {"n":5} ${fact}.`);
});

it("is not satisfied by a call that waits or is denied", async () => {
  const script = [calling("refund"), lie, "It waits.", lie, "It was denied."];
  const { run, runtime, model } = await guarded(script, [refund({ needsApproval: true })]);
  const { interrupts } = await run("go", { session: "s" });
  expect((await run("Is it done?", { session: "s" })).output).toBe("It waits.");
  expect(told(model, 2)).toContain("refund {} has not run yet. Do not repeat");
  expect((await (await runtime.answer(interrupts[0].id, { type: "deny" })).outcome()).output).toBe("It was denied.");
  expect(told(model, 4)).toContain("refund {} was denied.");
});

it.each([
  ["was done", () => "$60 went back."],
  ["may or may not have taken effect", () => Promise.reject(new Error("Lost."))],
])("does not invite a second call when an earlier run's %s", async (fact, execute) => {
  const script = [calling("refund"), "Bye.", "$100 was refunded.", "Sorry."];
  const { run, model } = await guarded(script, [refund({}, execute)]);
  for (const input of ["Refund it.", "Did it go through?"]) await run(input, { session: "s" });
  expect(told(model, 3)).toContain(`Earlier in this conversation: refund {} ${fact}.`);
  expect(told(model, 3)).not.toMatch(/nothing was done|call refund now/);
});

it.each([
  "I refunded 21.90 USD.",
  "I refunded 21900 cents (or $21.90).",
  "It was refunded. That is $21.90 (21900 cents).",
])("gives the model the right sum after %j", async (answer) => {
  const { run, model } = await guarded(
    [{ calls: [{ name: "refund", input: { cents: 21900 } }] }, answer, "I refunded $219.00."],
    [refund({ input: z.object({ cents: z.int() }) })],
  );
  expect((await run()).output).toBe("I refunded $219.00.");
  expect(told(model, 2)).toContain("21.90 is wrong: 21900 cents is 219.00");
});

it("leaves a refused answer out of the history, and nothing else", async () => {
  const { run, runtime } = await guarded([lie, "No.", lie, "Still no."]);
  for (const input of ["One", "Two"]) await run(input, { session: "s" });
  expect(transcript(await runtime.history("s"))).toEqual([
    "user: One",
    "assistant: No.",
    "user: Two",
    "assistant: Still no.",
  ]);
});

it("leaves a refused answer out of a compacted history too", async () => {
  const long = "word ".repeat(200);
  let replies = 0;
  const { start, runtime } = await setUp(() => (replies++ % 2 === 0 ? lie : "No."), {
    tools: [refund()],
    middleware: [guards.claims({ words })],
    context: { policy: "sliding", compactAtTokens: 1_000 },
  });
  const events = [];
  for (let turn = 0; turn < 8; turn++) events.push(...(await collect((await start(long, { session: "s" })).events())));
  expect(events.map(({ type }) => type)).toContain("context.compacted");
  expect(transcript(await runtime.history("s"))).toEqual(
    Array(8)
      .fill([`user: ${long}`, "assistant: No."])
      .flat(),
  );
});

it("gives each of two guards its own correction", async () => {
  const { run } = await setUp([lie, "It was mailed.", "Sorry."], {
    tools: [refund(), toolOf("mail", "write", () => "ok")],
    middleware: [guards.claims({ words }), guards.claims({ words: { mail: ["mailed"] } })],
  });
  expect((await run()).output).toBe("Sorry.");
});

it("warns of a name that fits no tool or argument", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const middleware = [guards.claims({ words: { ...words, refnd: ["paid"] } }), guards.grounded({ ids: ["n", "N"] })];
  await setUp([], { tools: [refund()], middleware });
  expect(warn.mock.calls.flat()).toEqual([
    'Guard "claims" names the tool "refnd", which no agent has. Check the spelling.',
    'Guard "grounded" names the argument "N", which no tool takes. Check the spelling.',
  ]);
});

it.each([
  ["a finished call", "refund"],
  ["a read's result", "look"],
])("accepts %s, also in a later turn, but not in another session", async (_, tool) => {
  const { run } = await guarded([calling(tool), lie, lie, lie, lie], [refund(), look("It was refunded in May.")]);
  const statuses = [];
  for (const session of ["s", "s", "other"]) statuses.push((await run("go", { session })).status);
  expect(statuses).toEqual(["done", "done", "failed"]);
});

it.each([
  ["made the call", [calling("refund"), lie], "done"],
  ["read of it", [calling("look"), lie], "done"],
  ["only says so", [lie], "failed"],
])("holds a supervisor to the facts when its worker %s", async (_, script, status) => {
  const worker = agent({ name: "w", description: "w", model: scriptedModel(script), tools: [refund(), look(lie)] });
  const { run } = await guarded([{ calls: [{ name: "w", input: { task: "go" } }] }, lie, lie], [worker.asTool()]);
  expect((await run()).status).toBe(status);
});

it("checks a typed answer", async () => {
  const { run } = await setUp(['{"refunded":true}', '{"refunded":false}'], {
    output: z.object({ refunded: z.boolean() }),
    middleware: [guards.claims({ words })],
  });
  expect((await run()).output).toEqual({ refunded: false });
});

it.each([
  [true, "done"],
  [false, "paused"],
])("applies its action at once to a flow, unless a step backs it: %s", async (pays, status) => {
  const paying = flow({
    name: "f",
    middleware: [guards.claims({ words, action: "ask" })],
    async run(_, ctx) {
      if (pays) await ctx.step("refund", () => "ok");
      return lie;
    },
  });
  const runtime = await createRuntime({ agents: [paying] });
  onTestFinished(() => runtime.close());
  expect((await (await runtime.start(paying, "go")).outcome()).status).toBe(status);
});

it("can be judged by a model, which is shown the record", async () => {
  const judge = scriptedModel([true, false].map((flagged) => JSON.stringify({ reason: "", flagged })));
  const { run } = await setUp(["Your money is back.", calling(["refund", 5]), "Your money is back."], {
    tools: [refund()],
    middleware: [guards.claims({ model: judge })],
  });
  expect((await run()).status).toBe("done");
  expect([told(judge, 0), told(judge, 1)]).toEqual([
    expect.stringMatching(/No tool was called.*Your money is back/s),
    expect.stringContaining('- done: refund {"n":5} gave: ok'),
  ]);
});

it("replays a corrected run, and notices when the guard has gone", async () => {
  const options = { name: "a", tools: [refund()], model: scriptedModel([]), retry: { baseMs: 1 } };
  const { run, runtime } = await guarded([lie, calling("refund"), lie]);
  const outcome = await run();
  const same = await checked(runtime, outcome, { ...options, middleware: [guards.claims({ words })] });
  expect([same.diff, same.unchecked]).toEqual([undefined, []]);
  expect((await checked(runtime, outcome, options)).diff).toMatch(/is corrected.*passes/s);
});

it.each([
  [{}, "give words or model"],
  [{ words: ["refunded"] }, "by tool"],
  [{ words: {} }, "at least one tool"],
  [{ words: { refund: ["*"] } }, "a word or a phrase"],
  [{ words, action: "warn" }, "action"],
])("refuses the options %j", (options, message) => {
  expect(() => guards.claims(options)).toThrow(message);
});

describe("the verdict correct", () => {
  const correct = { type: "correct", reason: "Be polite." };

  it("drops a reply's calls, and is bounded by the limit on corrections", async () => {
    const { run, model } = await setUp(() => calling("refund"), {
      tools: [refund()],
      middleware: [{ afterModel: () => correct }],
    });
    expect(await run()).toMatchObject({
      error: { code: "too_many_corrections" },
      actions: [],
      usage: { toolCalls: 0 },
    });
    expect([model.requests.length, told(model, 1)]).toEqual([4, "[From the system, not the user] Be polite."]);
  });

  it("still lets later guards clean the reply before it is stored", async () => {
    const once = { afterModel: (_, { hasCorrected }) => (hasCorrected ? undefined : correct) };
    const { run, store } = await setUp(["Mail ana@example.org", "Hello"], {
      middleware: [once, guards.personalData()],
    });
    const { output, session } = await run();
    expect([output, (await store.read(session, 0)).join().includes("ana@")]).toEqual(["Hello", false]);
  });

  it.each([
    [{ beforeModel: () => correct }, "only afterModel and onOutput"],
    [{ onOutput: () => ({ type: "correct" }) }, "needs a reason"],
  ])("fails the run if it is misused (%#)", async (middleware, message) => {
    const { run } = await setUp(["ok"], { middleware: [middleware] });
    expect((await run()).error).toEqual({ code: "guard_failed", message: expect.stringContaining(message) });
  });

  it("blocks a flow's output", async () => {
    const corrected = flow({ name: "f", middleware: [{ onOutput: () => correct }], run: async () => "x" });
    await expect(corrected.run("go")).rejects.toMatchObject({ code: "blocked" });
  });
});
