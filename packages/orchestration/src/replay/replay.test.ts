import { BelayError } from "@agent/contracts";
import { describe, expect, it, vi } from "vitest";
import {
  agent,
  calling,
  checked,
  collect,
  createRuntime,
  fakeStore,
  flow,
  jsonOutput,
  launch,
  mortal,
  nodesOf,
  scriptedModel,
  toEnd,
  toolOf,
  treeOf,
} from "../harness.fixture.ts";
import { teams, world } from "../teams.fixture.ts";

describe("an export", () => {
  it("has the session's earlier runs, and none of its later ones", async () => {
    const { runtime, run } = await launch(agent({ name: "a", model: scriptedModel(() => "ok") }));
    for (const runId of ["early", "middle", "late"]) await run(`${runId} words`, { runId, session: "s" });
    expect(JSON.stringify(await runtime.export("middle")).match(/\w+ words/g)).toEqual(["early words", "middle words"]);
  });
});

describe("an import", () => {
  async function imported() {
    const [execute, onInterrupt] = [vi.fn(() => "paid"), vi.fn()];
    const payer = agent({
      name: "a",
      model: scriptedModel(() => calling("pay")),
      tools: [toolOf("pay", "write", execute, { needsApproval: true })],
    });
    const source = await launch(payer);
    const paused = await source.run();
    const recording = JSON.parse(JSON.stringify(await source.runtime.export(paused.runId)));
    const target = await launch(payer, { onInterrupt, sweepMs: 10 });
    return {
      ...target,
      source: source.runtime,
      paused,
      recording,
      execute,
      onInterrupt,
      handle: await target.runtime.import(recording),
    };
  }

  it("reads as the original does", async () => {
    const { source, paused, handle } = await imported();
    const original = await source.get(paused.runId);
    expect(await handle.explain()).toEqual(await original.explain());
    expect(await handle.request(1)).toEqual(await original.request(1));
    expect(await collect(handle.events())).toEqual(await collect(original.events()));
    expect(await handle.info()).toMatchObject({ status: "paused", imported: true });
  });

  it("never goes on, asks nobody and counts in no total", async () => {
    const { runtime, start, paused, execute, onInterrupt } = await imported();
    await expect(runtime.answer(paused.interrupts[0].id, { type: "approve" })).rejects.toThrow();
    for (const attempt of [
      () => runtime.resume(paused.runId),
      () => runtime.cancel(paused.runId),
      () => start("more", { session: paused.session }),
    ])
      await expect(attempt()).rejects.toMatchObject({ code: "read_only" });
    expect([await runtime.interrupts(), await runtime.check(), (await runtime.stats()).runs]).toEqual([[], [], 0]);
    expect([execute.mock.calls, onInterrupt.mock.calls]).toEqual([[], []]);
  });

  it("can be repeated, forked and deleted, and does not replace a real session", async () => {
    const { runtime, source, recording, paused } = await imported();
    await runtime.import(recording);
    const fork = await (await runtime.fork(paused.runId, { at: 1 })).outcome();
    expect(nodesOf(await treeOf(runtime, fork), "interrupt")).toHaveLength(1);
    await expect(source.import(recording)).rejects.toMatchObject({ code: "conflict" });
    expect(await runtime.deleteSession(paused.session)).toBe(true);
  });

  it("refuses one with an event of a newer Belay, and stores nothing", async () => {
    const spoil = (one) => ({ ...one, events: [...one.events, { v: 1, type: "moon.rose", run: "", at: 1 }] });
    const { runtime } = await launch([]);
    await expect(runtime.import(spoil((await imported()).recording))).rejects.toThrow("newer Belay");
    expect(await runtime.runs()).toEqual([]);
  });
});

describe.each(Object.keys(teams))("the same code", (name) => {
  it(`replays identically, calling no model or tool: ${name}`, async () => {
    const [root, , , replies] = teams[name](world());
    const { runtime, start } = await launch(root);
    const outcome = await toEnd(runtime, start());
    const today = world();
    const result = await checked(runtime, outcome, teams[name](today)[0]);
    expect([result.diff, result.requests, result.unchecked]).toEqual([undefined, replies, []]);
    expect([today.writes, today.requests()]).toEqual([[], 0]);
  });

  it(`replays identically a run that crashed on the way: ${name}`, async () => {
    for (const point of [3, 6, 9]) {
      const [agents, store] = [[teams[name](world())[0]], fakeStore()];
      const life = mortal(store, (count) => (count === point ? "after" : undefined));
      const first = await createRuntime({ agents, store: life.store, sweepMs: false });
      await toEnd(first, first.start(agents[0].name, "go", { runId: "r" })).catch(() => {});
      await first.close();
      const { runtime, start } = await launch(agents, { store });
      const outcome = await toEnd(runtime, start("go", { runId: "r" }));
      expect([outcome.status, (await checked(runtime, outcome, agents)).diff]).toEqual(["done", undefined]);
    }
  });
});

describe("a change", () => {
  const look = (more) => toolOf("look", "read", () => "row ".repeat(400), more);
  const pay = (more) => toolOf("pay", "write", () => "paid", more);
  const busy = new BelayError("rate_limited", "Slow down.", { class: "transient" });
  const shop = (more) =>
    agent({
      name: "shop",
      model: scriptedModel([busy, calling("look"), calling(["pay", 70]), "bye"]),
      instructions: "Be kind.\nBe quick.",
      tools: [look(), pay()],
      retry: { baseMs: 1 },
      ...more,
    });
  const hook = (name, verdict) => ({ middleware: [{ [name]: () => verdict }] });

  it.each([
    ["the instructions of step 1", { instructions: "Be kind.\nBe slow." }],
    ["the tools of step 1", { tools: [look({ description: "Peek." }), pay()] }],
    ["the settings of step 1", { settings: { temperature: 1 } }],
    ["the model of step 1", { model: scriptedModel([], { id: "other" }) }],
    ["the agent", { name: "store" }],
    ["the call to pay in step 2", { tools: [look(), pay({ needsApproval: ({ n }) => n > 50 })] }],
    ["the call to look in step 1", { tools: [look({ effect: "write" }), pay()] }],
    ["whether the run goes on after step 2", { limits: { steps: 2 } }],
    ["what follows failure 1 of the model in step 1", { retry: { attempts: 1 } }],
    ["the history before step 3", { context: { compactAtTokens: 300, keepRecent: 1, summarize: "rules" } }],
    ["the guards' verdict on the input", hook("onInput", { type: "block", reason: "" })],
    ["the result of look in step 1, after its guards", hook("afterTool", { type: "replace", value: "x" })],
    ["the guards' verdict on the reply of step 3", hook("onOutput", { type: "ask", reason: "" })],
    [
      "message 1 of step 1",
      {
        prompt: ({ request }) => ({
          ...request,
          messages: [request.messages[0], { role: "user", content: [{ type: "text", text: "x" }] }],
        }),
      },
    ],
  ])("is found in %s", async (subject, change) => {
    const { runtime, run } = await launch(shop());
    expect((await checked(runtime, await run(), shop(change))).difference.subject).toBe(subject);
  });

  it("is not seen where it would have altered nothing", async () => {
    const { runtime, run } = await launch(shop());
    const same = {
      tools: [look({ execute: () => "new" }), pay({ needsApproval: ({ n }) => n > 100 })],
      limits: { steps: 3 },
    };
    expect(await checked(runtime, await run(), shop(same))).not.toHaveProperty("diff");
  });

  it("is found when a run that could not start now does", async () => {
    const broken = shop({ instructions: ({ data }) => data.name });
    const { runtime, run } = await launch(broken);
    const failed = await run();
    expect(await checked(runtime, failed, broken)).toMatchObject({ decisions: 1 });
    expect((await checked(runtime, failed, shop())).difference).toMatchObject({ today: "it starts" });
  });

  it.each([
    ['step "b"', async (ctx) => ctx.step("b", () => 0, { input: (await ctx.step("a", () => 0)) + 1 })],
    ["what the flow does next", (ctx) => ctx.step("a", () => 0)],
    ["the output", async (ctx) => -(await ctx.step("b", () => 0, { input: await ctx.step("a", () => 0) }))],
  ])("to a flow is found in %s", async (subject, changed) => {
    const run = async (_, ctx) => ctx.step("b", () => 2, { input: await ctx.step("a", () => 1) });
    const made = await launch(flow({ name: "f", run }));
    const { difference } = await checked(
      made.runtime,
      await made.run(),
      flow({ name: "f", run: (_, ctx) => changed(ctx) }),
    );
    expect(difference.subject).toBe(subject);
  });
});

describe("guards", () => {
  it.each([
    ["changed", { type: "replace", value: "clean" }],
    ["blocked", { type: "block", reason: "" }],
  ])("that %s a result are reported as not checked, and must still be there", async (_, verdict) => {
    const guarded = (middleware) =>
      agent({
        name: "a",
        model: scriptedModel([calling("pay"), "bye"]),
        tools: [toolOf("pay", "write", () => "dirty")],
        middleware,
      });
    const middleware = [{ name: "soap", afterTool: ({ text }) => (text === "dirty" ? verdict : undefined) }];
    const { runtime, run } = await launch(guarded(middleware));
    const outcome = await run();
    const result = await checked(runtime, outcome, guarded(middleware));
    expect([result.diff, result.unchecked]).toEqual([undefined, [expect.stringContaining("the result of pay")]]);
    expect((await checked(runtime, outcome, guarded([]))).difference.subject).toMatch(/^the guards on/);
  });
});

it("passes over a default that is new at every call", async () => {
  let count = 0;
  const validate = ({ id = `id ${++count}` }) => ({ ok: true, value: { id } });
  const tools = [toolOf("note", "write", () => "ok", { validate })];
  const one = agent({ name: "a", model: scriptedModel([calling("note"), "bye"]), tools });
  const { runtime, run } = await launch(one);
  expect(await checked(runtime, await run(), one)).not.toHaveProperty("diff");
});

it("finds that an answer which its schema refused is now accepted", async () => {
  const counter = (least) =>
    agent({
      name: "a",
      model: scriptedModel(['{"n":1}', '{"n":2}']),
      output: jsonOutput(({ n }) => n >= least),
    });
  const { runtime, run } = await launch(counter(2));
  const outcome = await run();
  expect(await checked(runtime, outcome, counter(2))).not.toHaveProperty("diff");
  expect((await checked(runtime, outcome, counter(1))).difference).toMatchObject({
    subject: "the answer of step 1",
    today: "It is accepted.",
  });
});
