import { textOf } from "@agent/contracts";
import { expect, it } from "vitest";
import * as z from "zod";
import { scriptedModel } from "../testing/scripted-model.ts";
import { conversation, outputOf, toolSpec } from "../vendors/conversation.fixture.ts";
import { framed } from "../vendors/fakes/server.fixture.ts";
import { natives, rawServer, vendor } from "../vendors/vendors.fixture.ts";

const tools = [toolSpec("look_up", z.object({ n: z.int().optional() }))];
const action = 'Thought: I need the order.\nAction: look_up\nAction Input: {"n": 7}';

it("gives tools to a model that has none, as text in both directions", async () => {
  const model = scriptedModel([
    `${action}\nObservation: made up`,
    "Action: look_up\nAction Input: seven",
    "Thought: Known.\nFinal Answer: Shipped.",
    "Bye.",
  ]);
  const { askUntilAnswered, history } = conversation(model, { parser: "react", instructions: "Help.", tools });
  expect((await askUntilAnswered("Where is 7?")).at(-1).text).toBe("Shipped.");
  await askUntilAnswered("Thanks.");

  const sent = model.requests.at(-1);
  expect([sent.tools, sent.stop]).toEqual([[], ["\nObservation:"]]);
  expect(sent.messages.map(({ role, content }) => `${role}: ${textOf(content)}`)).toEqual([
    expect.stringMatching(/^system: Help\.\n\nYou have these tools:\n\nlook_up: .*Action Input:/s),
    "user: Where is 7?",
    `assistant: ${action}`,
    expect.stringMatching(/^user: Observation: \{"n": 7\}.*could not be read/),
    "assistant: Thought: Known.\nFinal Answer: Shipped.",
    "user: Thanks.",
  ]);
  // The history holds an ordinary call, so the session can go on under any other model.
  expect(history[1].content.filter(({ type }) => type !== "reasoning")).toMatchObject([
    { type: "call", name: "look_up", arguments: '{"n": 7}' },
  ]);
});

it.each(natives)("does so over the protocol of %s, with a forced call and structured output", async (name) => {
  const fake = await vendor(name, ["Final Answer: {}", action, 'Final Answer: {"shipped": true}']);
  const output = outputOf(z.object({ shipped: z.boolean().optional() }));
  const { ask } = conversation(fake.model, { parser: "react", tools, output });
  const forced = { settings: { toolChoice: "required" } };
  expect([await ask("go", forced), await ask(undefined, forced), await ask(), fake.refusals]).toMatchObject([
    { problem: { code: "tool_choice_ignored" } },
    { calls: [["look_up", { n: 7 }]] },
    { value: { shipped: true } },
    [],
  ]);
  expect(JSON.stringify(fake.requests)).not.toMatch(/"tools"|tool_choice|toolConfig|json_schema|responseMimeType/);
});

it("points to ReAct when a server refuses tools", async () => {
  const { model } = await rawServer((response) =>
    response.writeHead(400).end('{"error":{"message":"gemma does not support tools"}}'),
  );
  expect((await conversation(model, { tools }).ask("go")).error.message).toMatch(/cannot take tools.*parser: "react"/);
});

it("asks once for a described call to be made, and gives no call until it is", async () => {
  const prose = "I will call look_up with n = 7.";
  const play = (script) => conversation(scriptedModel(script), { tools }).askUntilAnswered("go");
  const restated = await play([prose, { calls: [{ name: "look_up", input: { n: 7 } }] }, "Shipped."]);
  expect(restated).toMatchObject([{ calls: [] }, { calls: [["look_up", { n: 7 }]] }, { text: "Shipped." }]);
  expect(restated[0].problem.message).toMatch(/described a tool call but did not make one/);
  expect(await play([prose, prose])).toMatchObject([{ calls: [] }, { text: prose, calls: [] }]);
});

it("recovers a call written as text under the alias that the server was given", async () => {
  const { model } = await rawServer((response, { body }) => {
    const content = JSON.stringify({ name: body.tools[0].function.name, arguments: {} });
    response.end(framed([{ choices: [{ delta: { content }, finish_reason: "stop" }] }]));
  });
  expect((await conversation(model, { tools: [toolSpec("shop.look")] }).ask("go")).calls).toEqual([["shop.look", {}]]);
});

it("gives no call of a reply in which one has no name", async () => {
  const model = scriptedModel([{ calls: [{ name: "look_up" }, { name: "", input: { n: 7 } }] }]);
  expect(await conversation(model, { tools }).ask("go")).toMatchObject({
    problem: { code: "unparseable_call" },
    calls: [],
  });
});
