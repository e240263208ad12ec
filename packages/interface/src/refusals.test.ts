import { describe, expect, it } from "vitest";
import { calling, setUp, toolOf } from "./harness.fixture.ts";
import { agent, createRuntime, supervisor } from "./index.ts";
import { askingAll, saying } from "./team.fixture.ts";
import { scriptedModel } from "./testing.ts";

it.each([
  [{ type: "yes" }, "invalid_input"],
  [{ type: "approve", input: [1] }, "invalid_input"],

  [{ type: "approve", inputs: { n: 1 } }, "invalid_input"],
])("refuses the answer %j, and changes nothing", async (given, code) => {
  const tools = [toolOf("pay", "write", () => "", { needsApproval: true })];
  const { run, runtime, store } = await setUp([calling("pay")], { tools });
  const [{ id }] = (await run("go", { session: "s" })).interrupts;
  const { seq } = await store.head("s");
  await expect(runtime.answer(id, given)).rejects.toMatchObject({ code });
  expect((await store.head("s")).seq).toBe(seq);
});

it("refuses approvals for a tool that the agent does not have, and a tool with the reserved name", async () => {
  const named = (name) => [toolOf(name, "write", () => "")];
  await expect(setUp([], { tools: named("pay"), approvals: { pai: true } })).rejects.toThrow(/"pai".*\(pay\)/);
  await expect(setUp([], { tools: named("withdraw_call") })).rejects.toThrow(/Rename it/);
});

const bossOf = (workers, options = {}) =>
  supervisor({ name: "boss", model: askingAll(...workers.map(({ name }) => name)), workers, ...options });

describe("at start", () => {
  const model = scriptedModel([]);

  it.each([
    [
      /a → b → c → a/,
      [
        { name: "a", workers: ["b"] },
        { name: "b", handoffs: ["c"] },
        { name: "c", workers: ["a"] },
      ],
    ],
    [/cycle: a → a/, [{ name: "a", workers: ["a"] }]],
    [/"a" needs an agent "bb".*a, b/, [{ name: "a", workers: ["bb"] }, { name: "b" }]],
    [
      /Two agents are named "w"/,
      [
        { name: "a", workers: [saying("w", "1")] },
        { name: "b", workers: [saying("w", "2")] },
      ],
    ],
  ])("a team is refused with %s", async (message, agents) => {
    await expect(createRuntime({ agents: agents.map((one) => ({ model, ...one })) })).rejects.toThrow(message);
  });

  it("one worker may serve two supervisors", async () => {
    const worker = saying("w", "ok");
    const bosses = ["x", "y"].map((name) => bossOf([worker], { name }));
    expect((await bossOf(bosses).run("go")).output).toBe("ok | ok");
  });
});

it("refuses an observer with no hook", async () => {
  await expect(setUp([], {}, { observers: [{ onTool() {} }] })).rejects.toThrow(
    "give an object with one of onStepStart",
  );
});

it("refuses a misspelt hook", () => {
  expect(() => agent({ name: "a", model: "auto", middleware: [{ onInput() {}, beforeToolCall() {} }] })).toThrow(
    'there is no hook "beforeToolCall"',
  );
});

it("refuses to prune sessions without an age", async () => {
  const { runtime } = await setUp([]);
  await expect(runtime.pruneSessions({})).rejects.toThrow(/olderThanMs: this is missing/);
});
