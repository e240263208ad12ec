import { describe, expect, it } from "vitest";
import * as z from "zod";
import { scriptedModel } from "../testing/scripted-model.ts";
import { conversation, outputOf, toolSpec } from "./conversation.fixture.ts";
import { cutOff } from "./edited-replies.fixture.ts";
import { used } from "./fakes/server.fixture.ts";
import { natives, vendor } from "./vendors.fixture.ts";

const tools = [toolSpec("look")];
const call = { calls: [["look", { city: "Oslo" }]] };
const settings = { maxOutputTokens: 50 };
const thought = "Let me weigh this. ".repeat(40);
const resultOf = ({ error, problem, calls, text }) =>
  error?.code ?? problem?.code ?? (calls.length > 0 ? "call" : text);

describe.each(natives)("%s", (name) => {
  it.each(["", "\n\n"])("is asked to go on after the empty reply %j to a tool's result", async (empty) => {
    const fake = await vendor(name, [call, empty, "Mild."]);
    const attempts = await conversation(fake.model, { tools }).askUntilAnswered("go");
    expect([fake.refusals, attempts.map(resultOf)]).toEqual([[], ["call", "no_answer", "Mild."]]);
    expect(JSON.stringify(fake.sent())).toContain(attempts[1].problem.message);
  });

  it("is asked to go on if a note has followed the result, but only once in a row", async () => {
    const fake = await vendor(name, [call, "", ""]);
    const { ask } = conversation(fake.model, { tools });
    const attempts = [await ask("go"), await ask("The refund was approved."), await ask()];
    expect(attempts.map(resultOf)).toEqual(["call", "no_answer", "empty_reply"]);
    expect(attempts[2].error.class).toBe("transient");
  });

  it("is tried again after an empty reply when there is no result to go on from", async () => {
    const { error } = await conversation((await vendor(name, [""])).model, { tools }).ask("go");
    expect(error).toMatchObject({ code: "empty_reply", class: "transient" });
  });

  it.each([
    ["shown", { reasoning: "Hm." }],
    ["hidden", {}],
    ["in an open tag", { text: "<think>Hm" }],
    ["in a tag that has just closed", { text: "<think>Hm.</think>\n" }],
    ["in a tag after other words", { text: "One moment. <think>Hm" }],
    ["in a tag, with a call in it", { text: '<think><tool_call>{"name":"look","arguments":{' }],
  ])("stops, and names the setting, when the output limit cuts off reasoning that is %s", async (_, reply) => {
    for (const stream of [true, false]) {
      const fake = await vendor(name, [cutOff(name, { calls: [], ...reply })], { stream });
      const { error, usage } = await conversation(fake.model, { tools, settings }).ask("go");
      expect(error).toMatchObject({ code: "output_limit_reached", class: "fatal" });
      expect(error.message).toMatch(/limit of 50 tokens.*settings\.maxOutputTokens/);
      expect(usage.outputTokens).toBe(used.output);
    }
  });
});

const output = outputOf(z.object({ high: z.int() }));
const halfCall = [{ name: "look", input: '{"ci' }];
const counted = (reasoningTokens) => ({ inputTokens: 9, outputTokens: 50, reasoningTokens });

it.each([
  ["a call after long reasoning", { reasoning: thought, calls: halfCall }, {}, "output_limit_reached"],
  ["a call after hidden reasoning", { calls: halfCall, usage: counted(48) }, {}, "output_limit_reached"],
  ["a call after reasoning took most", { calls: halfCall, usage: counted(35) }, {}, "output_limit_reached"],
  ["typed output after long reasoning", { text: `<think>${thought}</think>{"hi` }, { output }, "output_limit_reached"],
  ["a thought of ReAct", { text: `Thought: ${thought}` }, { parser: "react" }, "output_limit_reached"],
  ["a tag under the native parser", { text: "<think>Hm" }, { parser: "native" }, "output_limit_reached"],
  ["a long call", { calls: halfCall, usage: counted(5) }, {}, "call_cut_off"],
  ["long typed output", { reasoning: "Hm.", text: '{"high": 1234' }, { output }, "invalid_output"],
  ["an answer after long reasoning", { reasoning: thought, text: "It is" }, {}, "It is"],
])("tells whether reasoning is why the output limit cut off %s", async (_, reply, options, expected) => {
  const model = scriptedModel([{ ...reply, finish: "length" }]);
  expect(resultOf(await conversation(model, { tools, ...options }).ask("go"))).toBe(expected);
});

it("does not take the words before reasoning that was cut off for the answer", async () => {
  const content = [
    { type: "text", text: "I will look into it." },
    { type: "reasoning", text: "" },
  ];
  const model = { provider: "own", id: "m", generate: async () => ({ content, finish: "length" }) };
  expect((await conversation(model).ask("go")).error.message).toMatch(/Set a higher settings\.maxOutputTokens/);
});
