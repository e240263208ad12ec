import { describe, expect, it } from "vitest";
import { conversation, toolSpec, user } from "./conversation.fixture.ts";
import { framed } from "./fakes/server.fixture.ts";
import { signaturesIn, signers, vendor } from "./vendors.fixture.ts";

const call = { reasoning: "I should look.", calls: [["look", { city: "Oslo" }]] };
const tools = [toolSpec("look")];

describe.each(signers)("%s", (name) => {
  it("gets its signatures back from a stored history", async () => {
    const fake = await vendor(name, [call, "Mild."]);
    const first = conversation(fake.model, { instructions: "Help.", tools });
    await first.ask("go");
    const history = JSON.parse(JSON.stringify(first.history));
    const { text } = await conversation(fake.model, { instructions: "Help.", tools, history }).ask();
    expect([fake.refusals, text, signaturesIn(fake.sent()).length]).toEqual([[], "Mild.", 1]);
  });

  it("is sent no signature of another of its vendor's models", async () => {
    const fake = await vendor(name, [call]);
    const { askUntilAnswered, history } = conversation(fake.model, { tools });
    await askUntilAnswered("go");
    await conversation({ ...fake.model, id: `${fake.model.id}-next` }, { tools, history }).ask("again");
    expect([fake.refusals, fake.requests.length, signaturesIn(fake.sent())]).toEqual([[], 3, []]);
  });

  it("has its refusal of a signature reported as stale reasoning", async () => {
    const fake = await vendor(name, [call]);
    const { ask } = conversation(fake.model, { tools });
    await ask("go");
    fake.salt = "another account";
    expect((await ask()).error).toMatchObject({ code: "stale_reasoning", class: "correctable" });
  });

  it("takes a history in which a reply was only reasoning, or lost its calls", async () => {
    const markup = {
      reasoning: "Hm.",
      text: 'Looking. <tool_call>{"name":"look","arguments":{"city":"Oslo"}}</tool_call>',
    };
    const tooMany = { reasoning: "Hm.", calls: Array(257).fill(call.calls[0]) };
    const fake = await vendor(name, [{ reasoning: "Hm." }, markup, tooMany, call, "Mild."]);
    const attempts = await conversation(fake.model, { tools }).askUntilAnswered("go");
    const results = attempts.map(({ problem, calls, text }) => problem?.code ?? (calls.length || text));
    expect([fake.refusals, results]).toEqual([[], ["no_answer", 1, "too_many_calls", 1, "Mild."]]);
  });
});

it.each([
  ["instructions", { instructions: "Be brief." }],
  ["tools", { tools: [toolSpec("look"), toolSpec("more")] }],
])("strips Anthropic's thinking that new %s have made invalid, and keeps what follows", async (_, change) => {
  const fake = await vendor("anthropic/claude-opus-5-5", [
    call,
    { reasoning: "", text: "Mild." },
    { ...call, reasoning: "Anew." },
  ]);
  const options = { instructions: "Help.", tools, history: [] };
  await conversation(fake.model, options).askUntilAnswered("go");
  await conversation(fake.model, { ...options, ...change }).askUntilAnswered("again");
  const thinking = fake.sent().messages.flatMap(({ content }) => content.filter(({ type }) => type === "thinking"));
  expect([fake.refusals, thinking.map((block) => block.thinking)]).toEqual([[], ["Anew."]]);
});

it("strips Anthropic's thinking when the history before it, or a credential in it, has been cut out", async () => {
  const fake = await vendor("anthropic/claude-opus-5-5", [call, { reasoning: "It is hunter2.", text: "Mild." }, call]);
  const { askUntilAnswered, ask, history } = conversation(fake.model, { tools });
  await askUntilAnswered("go");
  history.push(JSON.parse(JSON.stringify(history.pop()).replace("hunter2", "[redacted]")));
  await askUntilAnswered("again");
  expect(signaturesIn(fake.sent())).toHaveLength(2);
  history[0] = user("A summary.");
  await ask("And now?");
  expect([fake.refusals, signaturesIn(fake.sent())]).toEqual([[], []]);
});

it("joins OpenRouter's reasoning details, and sends them back with the call that they sign", async () => {
  const deltas = [
    { reasoning: "I sh", reasoning_details: [{ type: "reasoning.text", index: 0, text: "I sh" }] },
    { reasoning: "ould.", reasoning_details: [{ type: "reasoning.text", index: 0, text: "ould." }] },
    {
      reasoning_details: [
        { type: "reasoning.text", index: 0, signature: "S" },
        { type: "reasoning.encrypted", id: "t1", data: "E" },
      ],
    },
    { tool_calls: [{ id: "t1", function: { name: "look", arguments: '{"city":"Oslo"}' } }] },
  ];
  const body = framed([...deltas.map((delta) => ({ choices: [{ delta }] })), "[DONE]"]);
  const fake = await vendor("openrouter/google/gemini-3-pro", [(response) => response.end(body)]);
  await conversation(fake.model, { tools }).askUntilAnswered("go");
  const reply = fake.sent().messages[1];
  expect(reply.reasoning_details).toEqual([
    { type: "reasoning.text", index: 0, text: "I should.", signature: "S" },
    { type: "reasoning.encrypted", id: reply.tool_calls[0].id, data: "E" },
  ]);
});
