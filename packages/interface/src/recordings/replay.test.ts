import { BelayError } from "@agent/contracts";
import { memoryStore } from "@agent/infra";
import { describe, expect, it, vi } from "vitest";
import { calling, mortal, toolOf } from "../harness.fixture.ts";
import { agent, createRuntime, flow, guards, tool, z } from "../index.ts";
import { patterns, world } from "../patterns.fixture.ts";
import { launch, saying } from "../team.fixture.ts";
import { assertReplay, scriptedModel } from "../testing.ts";
import { checked, toEnd } from "./record.fixture.ts";

describe.each(Object.keys(patterns))("the same code", (name) => {
  it(`replays identically, calling no model or tool: ${name}`, async () => {
    const [root, , , replies] = patterns[name](world());
    const { runtime, start } = await launch(root);
    const outcome = await toEnd(runtime, start());
    const today = world();
    const result = await checked(runtime, outcome, patterns[name](today)[0]);
    expect([result.diff, result.requests, result.unchecked]).toEqual([undefined, replies, []]);
    expect([today.writes, today.requests()]).toEqual([[], 0]);
  });

  it(`replays identically a run that crashed on the way: ${name}`, async () => {
    for (const point of [3, 6, 9]) {
      const [agents, store] = [[patterns[name](world())[0]], memoryStore()];
      const life = mortal(store, (count) => (count === point ? "after" : undefined));
      const first = await createRuntime({ agents, store: life.store, sweepMs: false });
      await toEnd(first, first.start(agents[0], "go", { runId: "r" })).catch(() => {});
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
    ["the model of step 1", { model: "openai/other" }],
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

  it("makes assertReplay reject with a diff", async () => {
    const { runtime, run } = await launch(shop());
    const recording = await runtime.export((await run()).runId);
    await assertReplay(recording, { agents: [shop()] });
    await expect(assertReplay(recording, { agents: [shop({ instructions: "Be kind.\nBe slow." })] })).rejects.toThrow(
      "  Be kind.\n- Be quick.\n+ Be slow.\n",
    );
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

  it("are told that it is a replay, and a judge is not asked", async () => {
    const judge = scriptedModel(() => '{"reason":"fine","flagged":false}');
    const onInput = vi.fn();
    const one = saying("a", "hi", { middleware: [{ onInput }, guards.moderation({ model: judge })] });
    const { runtime, run } = await launch(one);
    const outcome = await run();
    const asked = judge.requests.length;
    expect(await checked(runtime, outcome, one)).not.toHaveProperty("diff");
    expect([asked, judge.requests.length]).toEqual([1, 1]);
    expect(onInput.mock.calls.map(([, { replaying }]) => replaying)).toEqual([undefined, true]);
  });
});

it("passes over a default that is new at every call", async () => {
  const input = z.object({
    id: z
      .string()
      .optional()
      .transform((id) => id ?? crypto.randomUUID()),
  });
  const tools = [tool({ name: "note", description: "Note.", input, execute: () => "ok" })];
  const one = agent({ name: "a", model: scriptedModel([calling("note"), "bye"]), tools });
  const { runtime, run } = await launch(one);
  expect(await checked(runtime, await run(), one)).not.toHaveProperty("diff");
});

it("finds that an answer which its schema refused is now accepted", async () => {
  const counter = (least) =>
    agent({
      name: "a",
      model: scriptedModel(['{"n":1}', '{"n":2}']),
      output: z.object({ n: z.number() }).refine(({ n }) => n >= least),
    });
  const { runtime, run } = await launch(counter(2));
  const outcome = await run();
  expect(await checked(runtime, outcome, counter(2))).not.toHaveProperty("diff");
  expect((await checked(runtime, outcome, counter(1))).difference).toMatchObject({
    subject: "the answer of step 1",
    today: "It is accepted.",
  });
});

it("says so when redaction may be the cause of a difference", async () => {
  const one = saying("a", "hi", { instructions: ({ data }) => `Serve ${data.user.split("@")[1]}.` });
  const { runtime, run } = await launch(one);
  const outcome = await run("go", { data: { user: "buyer@example.com" } });
  expect((await checked(runtime, outcome, one)).diff).toContain("export with --keep-personal-data");
  await assertReplay(await runtime.export(outcome.runId, { keepPersonalData: true }), { agents: [one] });
});
