import { describe, expect, it, vi } from "vitest";
import {
  calling,
  collect,
  fakeStore,
  jsonOutput,
  scriptedModel,
  setUp,
  toolOf,
  transcript,
} from "../../harness.fixture.ts";
import { look, working } from "../../long-runs.fixture.ts";

describe("the user's own", () => {
  it("policy says when to compact and how much to keep", async () => {
    const context = { plan: ({ steps }) => (steps.length >= 5 ? { keepSteps: 2, summarize: "none" } : undefined) };
    const { run, model } = await setUp(working(8), { tools: [look], context });
    await run();
    expect(model.requests.map(({ messages }) => messages.filter(({ role }) => role === "tool").length)).toEqual([
      0, 1, 2, 3, 4, 2, 3, 4, 2,
    ]);
  });

  it("prompt builder has the last word on a request, and changes no history", async () => {
    const prompt = ({ request, step, data }) => ({
      ...request,
      messages: [...request.messages, { role: "user", content: [{ type: "text", text: `${data.mood} ${step}` }] }],
    });
    const { run, model } = await setUp(working(1), { tools: [look], prompt });
    await run("go", { data: { mood: "Calm" } });
    expect(transcript(model.requests[1].messages).filter((line) => line.startsWith("user"))).toEqual([
      "user: go",
      "user: Calm 2",
    ]);
  });

  it.each([
    [{ context: { plan: () => JSON.parse("{") } }, "context_policy_failed", 0],
    [{ context: { plan: async () => undefined } }, "context_policy_failed", 0],
    [{ prompt: () => undefined }, "prompt_failed", 0],
    [{ prompt: ({ request }) => ({ ...request, messages: request.messages.slice(0, 2) }) }, "prompt_failed", 1],
  ])("mistake fails the run, and nothing invalid is sent (%#)", async (options, code, modelCalls) => {
    expect(await (await setUp(working(1), { tools: [look], ...options })).run()).toMatchObject({
      error: { code },
      usage: { modelCalls },
    });
  });
});

describe("the tools of a run", () => {
  const tools = ["look", "refund", "admin_wipe"].map((name) => toolOf(name, "write", () => name));

  it("does not force a tool that is not offered", async () => {
    const { run, model } = await setUp(["ok"], { tools, settings: { toolChoice: { name: "refund" } } });
    await run("go", { tools: ["look"] });
    expect(model.requests[0].settings.toolChoice).toBe("auto");
  });
});

describe("an output schema", () => {
  const output = { ...jsonOutput(({ total }) => total > 0), schema: { type: "object", required: ["total"] } };

  it("uses tools, then gives a value that is stored with the run", async () => {
    const store = fakeStore();
    const { run, model, runtime } = await setUp(
      [calling("look"), '{"total": 7}'],
      { instructions: "Add.", tools: [look], output },
      { store },
    );
    const { runId, output: value } = await run();
    expect(value).toEqual({ total: 7 });
    expect(transcript(model.requests[0].messages)[0]).toMatch(
      /^system: Add\.\n\nGive your final answer as JSON.*\n\{.*"total"/,
    );
    await runtime.close();
    expect((await (await (await setUp([], {}, { store })).runtime.get(runId)).outcome()).output).toEqual(value);
  });

  it("fails when corrections do not help", async () => {
    const outcome = await (await setUp(() => "No.", { output, limits: { corrections: 1 } })).run();
    expect(outcome).toMatchObject({ error: { code: "too_many_corrections" }, usage: { modelCalls: 2 } });
  });
});

describe("a model function", () => {
  const pay = toolOf("pay", "write", () => "paid", { needsApproval: true });
  const saysItsId = ({ id }) =>
    scriptedModel(
      ({ messages }) =>
        id === "bad" ? new Error("retired") : messages.at(-1).content[0].text === "pay" ? calling("pay") : id,
      { id },
    );
  const models = (id) => saysItsId({ id });

  it("asks a function for each run's model, and journals the choice", async () => {
    const model = vi.fn(({ data }) => data.plan);
    const { start } = await setUp([], { model }, { models });
    const runs = await Promise.all(
      ["free", "paid"].map((plan) => start("hi", { data: { plan }, scope: "u", runId: plan, session: plan })),
    );
    for (const run of runs) {
      expect((await collect(run.events()))[1]).toMatchObject({
        type: "run.started",
        data: { model: `scripted/${run.id}` },
      });
      expect((await run.outcome()).output).toBe(run.id);
    }
    expect(model.mock.calls[0]).toEqual([
      { runId: "free", session: "free", scope: "u", data: { plan: "free" }, input: "hi" },
    ]);
  });

  it("keeps a run on its model after a pause and a restart, but chooses anew once it has failed", async () => {
    const first = await setUp([], { model: ({ input }) => (input === "pay" ? "a" : "bad"), tools: [pay] }, { models });
    const [paused, failed] = [await first.run("pay"), await first.run("hi")];
    await first.runtime.close();
    const { runtime } = await setUp([], { model: () => "b", tools: [pay] }, { models, store: first.store });
    expect((await (await runtime.answer(paused.interrupts[0].id, { type: "approve" })).outcome()).output).toBe("a");
    expect((await (await runtime.resume(failed.runId)).outcome()).output).toBe("b");
  });
});

it("forces a tool only until the run has called one", async () => {
  const { run, model } = await setUp([calling("look"), "ok"], { tools: [look], settings: { toolChoice: "required" } });
  await run();
  expect(model.requests.map(({ settings }) => settings.toolChoice)).toEqual(["required", "auto"]);
});
