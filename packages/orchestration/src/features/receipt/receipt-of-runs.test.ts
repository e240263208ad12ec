import { ToolError } from "@agent/contracts";
import { expect, it } from "vitest";
import {
  agent,
  calling,
  checked,
  flow,
  scriptedModel,
  setUp,
  takes,
  toolOf,
  transcript,
} from "../../harness.fixture.ts";

const pay = toolOf("pay", "write", () => "paid");
const look = toolOf("look", "read", () => "seen");
const brief = (actions) => actions.map(({ tool, input, status }) => `${tool}${input?.n ?? ""} ${status}`);

it("lists what a run and its children did, in the outcome, in lists, in the tree and for hooks", async () => {
  const seen = {};
  const note = { onOutput: (_, { agent: name, actions }) => void Object.assign(seen, { [name]: brief(actions) }) };
  const worker = agent({
    name: "w",
    description: "w",
    model: scriptedModel([calling(["pay", 2]), "ok"]),
    tools: [pay],
  });
  const refuse = toolOf("refuse", "idempotent", () => Promise.reject(new ToolError("No.")));
  const ask = toolOf("ask", "write", () => "", { needsApproval: true });
  const script = [
    calling("look", ["pay", 1], "refuse"),
    { calls: [{ name: "w", input: { task: "go" } }] },
    calling("ask"),
    "ok",
  ];
  const { run, runtime } = await setUp(
    script,
    { tools: [look, pay, refuse, ask, worker.asTool()] },
    { middleware: [note] },
  );

  const paused = await run();
  expect(brief(paused.actions)).toEqual(["pay1 done", "refuse failed", "pay2 done", "ask pending"]);
  const handle = await runtime.answer(paused.interrupts[0].id, { type: "deny" });
  const { actions } = await handle.outcome();
  expect(actions[0]).toEqual({ callId: expect.any(String), tool: "pay", input: { n: 1 }, status: "done" });
  expect(seen).toEqual({ w: ["pay2 done"], a: ["pay1 done", "refuse failed", "pay2 done", "ask denied"] });
  expect(brief(actions)).toEqual(seen.a);
  expect([(await runtime.runs())[0].actions, (await handle.explain()).actions]).toEqual([actions, actions]);
});

it("holds only the run's own actions, and their whole arguments", async () => {
  const text = "x".repeat(50_000);
  const save = toolOf("save", "write", () => "ok", takes({ text: "string" }));
  const { run, store } = await setUp([{ calls: [{ name: "save", input: { text } }] }, "ok", "hi"], { tools: [save] });
  const { actions, runId } = await run("go", { session: "s" });
  expect([actions[0].input, (await store.run(runId)).json.length < 1_000]).toEqual([{ text }, true]);
  expect((await run("hello", { session: "s" })).actions).toEqual([]);
});

it("lists a flow's steps that are not reads", async () => {
  const steps = flow({
    name: "f",
    async run(_, ctx) {
      await ctx.step("read", () => 1, { effect: "read" });
      return ctx.step("charge", () => 2);
    },
  });
  expect(brief((await steps.run("go")).actions)).toEqual(["charge done"]);
});

it("ends a loop at limits.repeats, replays that, and goes on under a higher limit", async () => {
  const options = { tools: [look], limits: { repeats: 3 } };
  const { run, runtime, model } = await setUp([...Array(4).fill(calling("look")), "ok"], options);
  const outcome = await run();
  expect(outcome).toMatchObject({ error: { code: "stuck_in_loop" }, usage: { toolCalls: 3 } });
  expect(transcript(model.requests[3].messages).slice(-2)).toEqual([
    "result: seen",
    expect.stringContaining("look 3 times"),
  ]);

  const diffUnder = async (limits) =>
    (await checked(runtime, outcome, { name: "a", model: scriptedModel([]), retry: { baseMs: 1 }, ...options, limits }))
      .diff;
  expect([await diffUnder({ repeats: 3 }), await diffUnder({ repeats: 2 }), await diffUnder({})]).toEqual([
    undefined,
    expect.stringContaining("repeats=2"),
    expect.stringContaining("It goes on"),
  ]);
  expect((await (await runtime.resume(outcome.runId, { limits: { repeats: 5 } })).outcome()).output).toBe("ok");
});
