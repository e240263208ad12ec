import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { folderWith, setUp, toolOf, transcript } from "../harness.fixture.ts";
import { builtins, loadConfig, z } from "../index.ts";

async function asked(input, options) {
  const pay = vi.fn();
  const calls = [{ name: "ask_person", input: { question: "How many?", ...input } }, { name: "pay" }];
  const world = await setUp([{ calls }, "ok"], { tools: [builtins.askPerson(options), toolOf("pay", "write", pay)] });
  const [interrupt] = (await world.run()).interrupts;
  const answer = async (given) => (await world.runtime.answer(interrupt.id, given)).outcome();
  return { ...world, pay, interrupt, answer, result: () => transcript(world.model.requests[1].messages).at(-2) };
}

it("pauses on a question, holds back later writes, and gives the model the reply", async () => {
  const { interrupt, answer, result, pay } = await asked();
  expect([interrupt.kind, interrupt.message, interrupt.schema, pay.mock.calls]).toEqual([
    "question",
    "How many?",
    undefined,
    [],
  ]);
  await expect(answer({ type: "approve" })).rejects.toMatchObject({ code: "wrong_answer" });
  await expect(answer({ type: "reply" })).rejects.toThrow(/value: this is missing/);
  await answer({ type: "reply", value: "三个" });
  expect([result(), pay.mock.calls.length]).toEqual(["result: 三个", 1]);
});

it.each([
  [
    "the model's",
    { schema: { type: "object", properties: { n: { type: "integer" }, pattern: {} }, required: ["n"] } },
    undefined,
  ],
  ["the developer's", {}, { schema: z.object({ n: z.int() }) }],
])("holds a reply to %s schema, converting it without loss", async (_, input, options) => {
  const { interrupt, answer, result } = await asked(input, options);
  expect(interrupt.schema).toMatchObject({ required: ["n"] });
  await expect(answer({ type: "reply", value: { n: "a few" } })).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringMatching(/n: must be integer/),
  });
  await answer({ type: "reply", value: '{"n":"3"}' });
  await answer({ type: "reply", value: { n: 3 } });
  expect(result()).toBe('result: {"n":3}');
});

it.each([{ type: "whole" }, { type: "string", pattern: "(a+)+$" }, { $ref: "#" }])(
  "sends the schema %j back to the model",
  async (schema) => {
    const { interrupt, result } = await asked({ schema });
    expect([interrupt, result()]).toEqual([
      undefined,
      expect.stringMatching(/schema cannot be used.*Nobody was asked/),
    ]);
  },
);

it("tells the model when nobody replies in time", async () => {
  const { result } = await asked({}, { timeoutMs: 50 });
  await vi.waitFor(() => expect(result()).toBe("error: Nobody replied before the question expired."), 10_000);
});

it("can be named in belay.yaml, beside approvals", async () => {
  const yaml = `sweepMs: "false"
agents:
  - name: a
    model: local
    approvals: { ask_person: "false" }
    approvalTimeoutMs: 1000
    tools:
      - askPerson
      - askPerson: { name: pick, timeoutMs: "5", schema: { enum: [red, null] } }
`;
  const [agent] = (await loadConfig({ path: join(folderWith({ "belay.yaml": yaml }), "belay.yaml") })).agents;
  expect(agent).toMatchObject({
    approvals: { ask_person: false },
    approvalTimeoutMs: 1000,
    tools: [{ name: "ask_person" }, { name: "pick" }],
  });
  expect(await agent.tools[1].question({ question: "Which?" })).toEqual({
    message: "Which?",
    timeoutMs: 5,
    schema: { enum: ["red", null] },
  });
  expect(() => builtins.askPerson({ shema: {} })).toThrow(/shema/);
});
