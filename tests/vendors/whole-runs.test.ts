// What a vendor's fake can show only in a whole run. Single attempts are tested in capability-llm.
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { aiSdkModelOf } from "../../packages/capability-llm/src/vendors/ai-sdk.fixture.ts";
import {
  action,
  awkwardOutputs,
  referred,
  tree,
} from "../../packages/capability-llm/src/vendors/awkward-schemas.fixture.ts";
import {
  cutOff,
  edited,
  look,
  reworded,
  unfinished,
} from "../../packages/capability-llm/src/vendors/edited-replies.fixture.ts";
import { framed, used } from "../../packages/capability-llm/src/vendors/fakes/server.fixture.ts";
import {
  awkwardHistory,
  everyVendor,
  natives,
  signaturesIn,
  signers,
  vendor,
} from "../../packages/capability-llm/src/vendors/vendors.fixture.ts";
import { collect, folderWith, setUp } from "../../packages/interface/src/harness.fixture.ts";
import { z } from "../../packages/interface/src/index.ts";
import { echo } from "./echo.fixture.ts";

const price = { inputPerMTok: 1, outputPerMTok: 1 };
const call = { reasoning: "I should look.", calls: [["look", { city: "Oslo" }]] };
const tools = [echo("look")];

async function play(name, steps, agent = {}, input = "go") {
  const fake = await vendor(name, steps, { price });
  const run = await (await setUp([], { model: fake.model, tools, ...agent })).start(input);
  const events = await collect(run.events());
  expect(fake.refusals).toEqual([]);
  return {
    outcome: await run.outcome(),
    of: (type) => events.filter((event) => event.type === type).map(({ data }) => data),
  };
}

describe.each(natives)("%s", (name) => {
  it("has its calls run, its text streamed and its usage summed", async () => {
    const { outcome, of } = await play(name, [{ ...call, text: "Looking." }, "Mild."]);
    expect(outcome).toMatchObject({
      output: "Mild.",
      usage: { inputTokens: 2 * used.input, outputTokens: 2 * used.output },
    });
    expect(of("tool.started").map(({ tool, input }) => [tool, input])).toEqual(call.calls);
    expect(of("text.delta").reduce((all, { text }) => all + text, "")).toBe("Looking.Mild.");
    expect(of("model.finished")[0]).toMatchObject({
      reasoning: call.reasoning,
      modelVersion: `${name.split("/")[1]}-1`,
      usage: { cachedInputTokens: used.cached, reasoningTokens: used.reasoning },
    });
  });

  it("takes an imported history whose call ids came from elsewhere", async () => {
    expect((await play(name, [], {}, awkwardHistory)).outcome.status).toBe("done");
  });

  it("is tried again after a stream that ends early, and has both attempts counted", async () => {
    const cut = edited(name, look, (events, response) => response.end(framed(unfinished(events))));
    const { outcome, of } = await play(name, [cut]);
    expect([outcome.output, outcome.usage.toolCalls, of("text.retracted").length]).toEqual(["Done.", 0, 1]);
    expect(outcome.usage.inputTokens).toBe(used.input + of("model.failed")[0].usage.inputTokens);
    expect(outcome.usage.costUsd * 1e6).toBeCloseTo(outcome.usage.inputTokens + outcome.usage.outputTokens);
  });

  it("goes on after an empty reply to a write's result, without repeating the write", async () => {
    const write = echo("look", undefined, { effect: "write" });
    const { outcome, of } = await play(name, [call, "", "Mild."], { tools: [write] });
    expect([outcome.output, outcome.usage.toolCalls, of("model.failed")]).toEqual(["Mild.", 1, []]);
  });

  it("pays once for reasoning that uses up the output limit, and resumes under a higher one", async () => {
    const fake = await vendor(name, [cutOff(name, { reasoning: "Hm.", calls: [] }), "Mild."]);
    const options = { store: `sqlite:${join(folderWith({}), "runs.db")}` };
    const under = (maxOutputTokens) => setUp([], { model: fake.model, settings: { maxOutputTokens } }, options);
    const first = await under(50);
    const failed = await first.run();
    expect(failed).toMatchObject({
      error: { code: "output_limit_reached" },
      usage: { modelCalls: 1, outputTokens: used.output },
    });
    await first.runtime.close();

    const outcome = await (await (await under(5_000)).runtime.resume(failed.runId)).outcome();
    expect([outcome.output, JSON.stringify(fake.sent())]).toEqual(["Mild.", expect.stringMatching(/tokens":5000/i)]);
  });

  it("has what a cancelled call used counted for the run", async () => {
    const hang = edited(name, look, (events, response) => response.write(framed(unfinished(events))));
    const { start, runtime } = await setUp([], { model: (await vendor(name, [hang], { price })).model });
    const run = await start();
    for await (const { type } of run.events()) if (type === "text.delta") break;
    const { status, usage } = await (await runtime.cancel(run.id)).outcome();
    expect([status, Math.min(usage.inputTokens, usage.outputTokens, usage.costUsd) > 0]).toEqual(["cancelled", true]);
  });

  it("has no tool run on an integer that would be rounded", async () => {
    const reply = { calls: [{ name: "look", input: { id: 7 } }] };
    const step = reworded(name, reply, /(?<=[:"])7(?=\})/g, "12345678901234567891");
    const { of } = await play(name, [step], { tools: [echo("look", z.object({ id: z.number() }))] });
    expect([of("model.finished")[0].calls[0].arguments, of("tool.started")]).toEqual([
      '{"id":12345678901234567891}',
      [],
    ]);
  });

  it("has arguments validated against the original schemas, not the converted ones", async () => {
    const good = [
      ["tree", { name: "a", children: [{ name: "b", children: [] }] }],
      ["action", { kind: "refund", cents: 5 }],
      ["referred", { sku: "a" }],
    ];
    const bad = [
      ["tree", { name: "a b", children: [] }],
      ["action", { kind: "refund", text: "x" }],
      ["referred", { sku: "b" }],
    ];
    const offered = [echo("tree", tree), echo("action", action), echo("referred", referred)];
    const { outcome } = await play(name, [{ calls: [...good, ...bad] }], { tools: offered });
    expect([outcome.status, outcome.usage.toolCalls]).toEqual(["done", 3]);
  });

  it("gives output of any schema, in a fence too, and with null for a field that is left out", async () => {
    const high = z.object({ high: z.int().optional() });
    const cases = [...awkwardOutputs, [high, {}, '{"high":null}'], [high, { high: 3 }, '```json\n{"high":3}\n```']];
    for (const [output, value, text = JSON.stringify(value)] of cases) {
      expect((await play(name, [text], { tools: [], output })).outcome.output).toEqual(value);
    }
  });
});

describe.each(signers)("%s", (name) => {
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

  it("goes on without the signatures that it refuses, and does not send them again", async () => {
    const fake = await vendor(name, [call, "Mild.", call, "Cold."]);
    const { run } = await setUp([], { model: fake.model, tools, retry: { attempts: 1 } });
    await run("go", { session: "s" });
    fake.salt = "another account";
    expect(await run("again", { session: "s" })).toMatchObject({ output: "Cold.", usage: { modelCalls: 3 } });
    expect([fake.refusals.length, signaturesIn(fake.sent()).length]).toEqual([1, 1]);
  });

  it("fails, and does not loop, if it complains of signatures when there are none", async () => {
    const complain = (response) => response.writeHead(400).end('{"error":{"code":"invalid_encrypted_content"}}');
    const { outcome } = await play(name, [call, complain, complain, complain]);
    expect(outcome).toMatchObject({ error: { code: "stale_reasoning" }, usage: { modelCalls: 3 } });
  });
});

it("runs a tool with the keys that Anthropic refuses, and validates them by the original schema", async () => {
  const input = z.strictObject({ $top: z.int().max(10) });
  const fake = await vendor("anthropic/claude-opus-5-5");
  const calling = (top) => (response, request) => {
    const [key] = request.body.tools[0].input_schema.required;
    const reply = { reasoning: "Hm.", calls: [{ name: "list", input: { [key]: top } }] };
    edited("anthropic/m", reply, (events) => response.end(framed(events)))(response, request);
  };
  fake.steps.push(calling(11), calling("5"));
  const run = await (await setUp([], { model: fake.model, tools: [echo("list", input)] })).start();
  const started = (await collect(run.events())).filter(({ type }) => type === "tool.started");
  expect([fake.refusals, started.map(({ data }) => data.input)]).toEqual([[], [{ $top: 5 }]]);
  expect(signaturesIn(fake.sent())).toHaveLength(2);
});

it("does not send Anthropic the thinking that a credential was cut out of", async () => {
  const secret = "hunter2-hunter2";
  const steps = [call, { reasoning: `The key is ${secret}.`, text: "Mild." }, call];
  const fake = await vendor("anthropic/claude-opus-5-5", steps);
  const { run } = await setUp([], { model: fake.model, tools }, { secrets: [secret] });
  for (const input of ["go", "again"]) await run(input, { session: "s" });
  expect([fake.refusals, signaturesIn(fake.sent()).length]).toEqual([[], 2]);
});

it.each(["required", { name: "look" }])(
  "holds a model to the tool choice %j until it has called",
  async (toolChoice) => {
    const { outcome } = await play("deepseek/deepseek-flash", ["No need.", call, "Mild."], {
      settings: { toolChoice },
    });
    expect([outcome.output, outcome.usage.toolCalls]).toEqual(["Mild.", 1]);
  },
);

it.each([
  ["an agent", { parser: "react" }, {}],
  ["a model", {}, { parser: "react" }],
])("uses the parser that %s names", async (_, agent, config) => {
  const steps = ['Action: look\nAction Input: {"city": "Oslo"}', "Final Answer: Mild."];
  const { model } = await vendor("openai-compatible/m", steps, config);
  const outcome = await (await setUp([], { model, tools, ...agent })).run();
  expect([outcome.output, outcome.usage.toolCalls]).toEqual(["Mild.", 1]);
});

it.each(everyVendor)("gives %s the instructions that its JSON mode needs, and corrects its output", async (name) => {
  const output = z.object({ city: z.string().min(2) });
  const { outcome } = await play(name, ['{"city":"O"}', '{"city":"Oslo"}'], { tools: [], output });
  expect(outcome.output).toEqual({ city: "Oslo" });
});

it("asks only once for a described call to be made", async () => {
  const prose = "I will call the look tool.";
  const { outcome } = await play("openai-compatible/m", [prose, prose]);
  expect(outcome).toMatchObject({ output: prose, usage: { modelCalls: 2, toolCalls: 0 } });
});

it("takes a model of the AI SDK as it is, and finds its price", async () => {
  const fake = await vendor("anthropic/claude-haiku-4-5", [call, "Mild."], { lenient: true });
  const { output, usage } = await (await setUp([], { model: aiSdkModelOf(fake), tools })).run();
  expect([output, usage.toolCalls, usage.costUsd > 0]).toEqual(["Mild.", 1, true]);
});

it("finds a vendor's address and key in the process's variables", async () => {
  const fake = await vendor("azure/x");
  vi.stubEnv("AZURE_OPENAI_ENDPOINT", fake.baseUrl.replace("/v1", "/"));
  vi.stubEnv("AZURE_OPENAI_API_KEY", "azure-key");
  onTestFinished(() => void vi.unstubAllEnvs());
  await (await setUp([], { model: "azure/gpt-4.1" })).run();
  expect(fake.requests[0].headers["api-key"]).toBe("azure-key");
});
