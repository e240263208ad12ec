import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folderWith, setUp } from "../harness.fixture.ts";
import { framed } from "./fakes/server.fixture.ts";
import { echo, vendor } from "./vendors.fixture.ts";

const call = { reasoning: "I should look.", calls: [["look", { city: "Oslo" }]] };
const signaturesIn = (body) =>
  JSON.stringify(body).match(/"(encrypted_content|signature|thoughtSignature)":"(?!skip)/g) ?? [];

describe.each(["openai/gpt-6-sol", "anthropic/claude-opus-5-5", "google/gemini-3.8-flash"])("%s", (name) => {
  it("gets its signatures back after a restart", async () => {
    const fake = await vendor(name, [call, "Mild."]);
    const agent = {
      model: fake.model,
      instructions: "Help.",
      tools: [echo("look", undefined, { needsApproval: true })],
    };
    const options = { store: `sqlite:${join(folderWith({}), "runs.db")}` };
    const first = await setUp([], agent, options);
    const { interrupts } = await first.run();
    await first.runtime.close();

    const { runtime } = await setUp([], agent, options);
    const outcome = await (await runtime.answer(interrupts[0].id, { type: "approve" })).outcome();
    expect([fake.refusals, outcome.output, signaturesIn(fake.sent()).length]).toEqual([[], "Mild.", 1]);
  });

  it("is sent no signature of another of its vendor's models", async () => {
    const fake = await vendor(name, [call]);
    const { run, store } = await setUp([], { model: fake.model, tools: [echo("look")] });
    await run("go", { session: "s" });
    const model = { ...fake.model, id: `${fake.model.id}-next` };
    await (await setUp([], { model, tools: [echo("look")] }, { store })).run("again", { session: "s" });
    expect([fake.refusals, fake.requests.length, signaturesIn(fake.sent())]).toEqual([[], 3, []]);
  });

  it("goes on without the signatures that it refuses, and does not send them again", async () => {
    const fake = await vendor(name, [call, "Mild.", call, "Cold."]);
    const { run } = await setUp([], { model: fake.model, tools: [echo("look")], retry: { attempts: 1 } });
    await run("go", { session: "s" });
    fake.salt = "another account";
    expect(await run("again", { session: "s" })).toMatchObject({ output: "Cold.", usage: { modelCalls: 3 } });
    expect([fake.refusals.length, signaturesIn(fake.sent()).length]).toEqual([1, 1]);
  });

  it("fails, and does not loop, if it complains of signatures when there are none", async () => {
    const complain = (response) => response.writeHead(400).end('{"error":{"code":"invalid_encrypted_content"}}');
    const fake = await vendor(name, [call, complain, complain, complain]);
    const outcome = await (await setUp([], { model: fake.model, tools: [echo("look")] })).run();
    expect(outcome).toMatchObject({ error: { code: "stale_reasoning" }, usage: { modelCalls: 3 } });
  });

  it("takes a history in which a reply was only reasoning, or lost its calls", async () => {
    const markup = {
      reasoning: "Hm.",
      text: 'Looking. <tool_call>{"name":"look","arguments":{"city":"Oslo"}}</tool_call>',
    };
    const tooMany = { reasoning: "Hm.", calls: Array(257).fill(call.calls[0]) };
    const fake = await vendor(name, [{ reasoning: "Hm." }, markup, tooMany, call, "Mild."]);
    const outcome = await (await setUp([], { model: fake.model, tools: [echo("look")] })).run();
    expect([fake.refusals, outcome.output, outcome.usage.toolCalls]).toEqual([[], "Mild.", 2]);
  });
});

it.each([
  ["instructions", { instructions: "Be brief." }],
  ["tools", { tools: [echo("look"), echo("more")] }],
])("strips Anthropic's thinking that new %s have made invalid, and keeps what follows", async (_, change) => {
  const fake = await vendor("anthropic/claude-opus-5-5", [
    call,
    { reasoning: "", text: "Mild." },
    { ...call, reasoning: "Anew." },
  ]);
  const agent = { model: fake.model, instructions: "Help.", tools: [echo("look")] };
  const { run, store } = await setUp([], agent);
  await run("go", { session: "s" });
  await (await setUp([], { ...agent, ...change }, { store })).run("again", { session: "s" });
  const thinking = fake.sent().messages.flatMap(({ content }) => content.filter(({ type }) => type === "thinking"));
  expect([fake.refusals, thinking.map((block) => block.thinking)]).toEqual([[], ["Anew."]]);
});

it("strips Anthropic's thinking when the history before it, or a credential in it, has been cut out", async () => {
  const secret = "hunter2-hunter2";
  const fake = await vendor("anthropic/claude-opus-5-5", [
    call,
    { reasoning: `The key is ${secret}.`, text: "Mild." },
    call,
  ]);
  const { run, runtime } = await setUp([], { model: fake.model, tools: [echo("look")] }, { secrets: [secret] });
  await run("go", { session: "s" });
  await run("again", { session: "s" });
  expect(signaturesIn(fake.sent())).toHaveLength(2);
  const [, ...later] = await runtime.history("s");
  await run([{ role: "user", content: "A summary." }, ...later, { role: "user", content: "And now?" }]);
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
  await (await setUp([], { model: fake.model, tools: [echo("look")] })).run();
  const reply = fake.sent().messages[1];
  expect(reply.reasoning_details).toEqual([
    { type: "reasoning.text", index: 0, text: "I should.", signature: "S" },
    { type: "reasoning.encrypted", id: reply.tool_calls[0].id, data: "E" },
  ]);
});
