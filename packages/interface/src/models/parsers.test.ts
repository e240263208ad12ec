import { expect, it } from "vitest";
import { calling, modelServer, setUp, sse, toolOf, transcript } from "../harness.fixture.ts";
import { z } from "../index.ts";
import { natives, vendor } from "../vendors/vendors.fixture.ts";

const look = toolOf("look_up", "read", ({ n }) => `Order ${n} has shipped.`);
const action = 'Thought: I need the order.\nAction: look_up\nAction Input: {"n": 7}';

it("gives tools to a model that has none, as text in both directions", async () => {
  const steps = [
    `${action}\nObservation: made up`,
    "Action: look_up\nAction Input: seven",
    "Thought: Known.\nFinal Answer: Shipped.",
    "Bye.",
  ];
  const { run, model, runtime } = await setUp(steps, { parser: "react", instructions: "Help.", tools: [look] });
  expect((await run("Where is 7?", { session: "s" })).output).toBe("Shipped.");
  await run("Thanks.", { session: "s" });

  const { messages, tools, stop } = model.requests.at(-1);
  expect([tools, stop]).toEqual([[], ["\nObservation:"]]);
  expect(transcript(messages)).toEqual([
    expect.stringMatching(/^system: Help\.\n\nYou have these tools:\n\nlook_up: .*Action Input:/s),
    "user: Where is 7?",
    `assistant: ${action}`,
    expect.stringMatching(/^user: Observation: Order 7 has shipped\.\[From the system.*could not be read/),
    "assistant: Thought: Known.\nFinal Answer: Shipped.",
    "user: Thanks.",
  ]);
  // The journal holds ordinary calls, so the session can go on under any other model.
  expect(transcript(await runtime.history("s")).slice(1, 3)).toEqual([
    'assistant: look_up{"n": 7}',
    "result: Order 7 has shipped.",
  ]);
});

it.each(natives)("does so over the protocol of %s, with a forced call and structured output", async (name) => {
  const fake = await vendor(name, ["Final Answer: {}", action, 'Final Answer: {"shipped": true}'], { parser: "react" });
  const agent = {
    model: fake.model,
    tools: [look],
    settings: { toolChoice: "required" },
    output: z.object({ shipped: z.boolean().optional() }),
  };
  expect([(await (await setUp([], agent)).run()).output, fake.refusals]).toEqual([{ shipped: true }, []]);
  expect(JSON.stringify(fake.requests)).not.toMatch(/"tools"|tool_choice|toolConfig|json_schema|responseMimeType/);
});

it("points to ReAct when a server refuses tools", async () => {
  const { model } = await modelServer((_, response) =>
    response.writeHead(400).end('{"error":{"message":"gemma does not support tools"}}'),
  );
  expect((await (await setUp([], { model, tools: [look] })).run()).error.message).toMatch(
    /cannot take tools.*parser: "react"/,
  );
});

it("asks once for a described call to be made, and runs nothing until it is", async () => {
  const prose = "I will call look_up with n = 7.";
  const restates = await setUp([prose, calling(["look_up", 7]), "Shipped."], { tools: [look] });
  expect(await restates.run()).toMatchObject({ output: "Shipped.", usage: { toolCalls: 1 } });
  expect(transcript(restates.model.requests[1].messages).at(-1)).toMatch(/described a tool call but did not make one/);
  expect(await (await setUp([prose, prose], { tools: [look] })).run()).toMatchObject({
    output: prose,
    usage: { toolCalls: 0 },
  });
});

it("recovers a call written as text under the alias that the server was given", async () => {
  const { model } = await modelServer(({ tools }, response, count) => {
    const content = count > 1 ? "ok" : JSON.stringify({ name: tools[0].function.name, arguments: {} });
    response.end(sse({ content }, "stop"));
  });
  expect(
    (await (await setUp([], { model, tools: [toolOf("shop.look", "read", () => "")] })).run()).usage.toolCalls,
  ).toBe(1);
});

it("runs nothing of a reply in which a call has no name", async () => {
  const { run } = await setUp([{ calls: [{ name: "look_up" }, { name: "", input: { n: 7 } }] }, "ok"], {
    tools: [look],
  });
  expect(await run()).toMatchObject({ output: "ok", usage: { toolCalls: 0 } });
});
