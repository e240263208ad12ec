import { describe, expect, it } from "vitest";
import * as z from "zod";
import { conversation, outputOf, toolSpec } from "./conversation.fixture.ts";
import { used } from "./fakes/server.fixture.ts";
import { awkwardMessages, everyVendor, image, natives, pdf, vendor } from "./vendors.fixture.ts";

const long = `mcp.server/${"very_".repeat(16)}long`;
const tools = [toolSpec("maps.weather"), toolSpec("maps_weather"), toolSpec(long, z.object({}))];
const oslo = ["maps.weather", { city: "Oslo" }];

describe.each(everyVendor)("%s", (name) => {
  it.each([true, false])(
    "makes parallel calls under any names, and counts usage one way (stream: %s)",
    async (stream) => {
      const calls = [oslo, ["maps_weather", { city: "Lima", days: 2 }], [long, {}]];
      const steps = [{ reasoning: "Three things.", text: "Looking.", calls }, { calls: [oslo] }, "Mild in both 🌤."];
      const fake = await vendor(name, steps, { stream });
      const settings = { temperature: 0.2, maxOutputTokens: 10 };
      const { askUntilAnswered } = conversation(fake.model, { instructions: "Help.", tools, settings });
      const attempts = await askUntilAnswered("go");

      expect(fake.refusals).toEqual([]);
      const usage = { inputTokens: used.input, outputTokens: used.output };
      expect(attempts).toMatchObject([{ usage }, { usage }, { usage, text: "Mild in both 🌤." }]);
      expect(attempts.map((attempt) => attempt.calls)).toEqual([calls, [oslo], []]);
      expect(attempts.map(({ streamed }) => streamed)).toEqual(["Looking.", "", "Mild in both 🌤."]);
      expect(attempts[0]).toMatchObject({
        reasoning: "Three things.",
        modelVersion: `${fake.model.id}-1`,
        usage: { cachedInputTokens: used.cached, reasoningTokens: used.reasoning },
      });
      expect(JSON.stringify(fake.sent())).toContain("Three things.");
    },
  );

  it("is sent a history that it takes, whatever that holds", async () => {
    const fake = await vendor(name);
    const { ask } = conversation(fake.model, { instructions: "Help.", tools, history: awkwardMessages() });
    expect([(await ask()).text, fake.refusals]).toEqual(["Done.", []]);
    const sent = JSON.stringify(fake.sent());
    expect(sent.split(image.data)).toHaveLength(3);
    for (const text of [pdf.data, "city\\nOslo", "The shop has closed.", "A map."]) expect(sent).toContain(text);
    expect(sent).not.toMatch(/foreign/i);
  });

  it.each(["required", { name: "maps.weather" }])("keeps to the tool choice %j", async (toolChoice) => {
    const fake = await vendor(name, ["No need.", { calls: [oslo] }]);
    const { ask } = conversation(fake.model, { tools, settings: { toolChoice } });
    const [answer, call] = [await ask("go"), await ask("again")];
    expect(fake.refusals).toEqual([]);
    const isForced = /"tool_choice":("(required|any)"|\{"type":"(any|tool|function)")|"ANY"/.test(
      JSON.stringify(fake.sent(0)),
    );
    expect(isForced).toBe(!/^(anthropic|deepseek|zhipu|moonshot|ollama)/.test(name));
    // Unless the vendor can be told and trusted, an answer without a call is sent back.
    expect(answer.problem?.code).toBe(isForced && !name.startsWith("llamacpp") ? undefined : "tool_choice_ignored");
    expect(call.calls).toEqual([oslo]);
  });

  it("gives no call when the tool choice is none", async () => {
    const fake = await vendor(name, [{ calls: [oslo] }, "Mild."]);
    const attempts = await conversation(fake.model, { tools, settings: { toolChoice: "none" } }).askUntilAnswered("go");
    expect([fake.refusals, attempts.at(-1).text, attempts.flatMap(({ calls }) => calls)]).toEqual([[], "Mild.", []]);
  });

  it("gives structured output, with tools and without", async () => {
    const output = outputOf(
      z.object({ city: z.string().min(2), high: z.int().max(60).optional(), sky: z.enum(["clear", "grey"]) }),
    );
    const answer = '{"city":"Oslo","sky":"grey"}';
    const fake = await vendor(name, [{ calls: [oslo] }, '{"city":"O","sky":"grey"}', answer, answer]);
    for (const offered of [tools, []]) {
      const options = { instructions: "Answer in JSON.", tools: offered, output };
      const attempts = await conversation(fake.model, options).askUntilAnswered("go");
      expect([fake.refusals, attempts.at(-1).value]).toEqual([[], { city: "Oslo", sky: "grey" }]);
    }
    const isNative = (body) => /json_schema|json_object|responseJsonSchema/.test(JSON.stringify(body));
    expect(isNative(fake.sent(0))).toBe(/^(openai|anthropic|google|azure)\//.test(name));
    expect(isNative(fake.sent())).toBe(!name.startsWith("openai-compatible"));
  });
});

it("carries one history through every vendor and back, giving each only its own reasoning", async () => {
  const history = [];
  const fakes = new Map();
  for (const [turn, name] of [...everyVendor, ...natives].entries()) {
    const fake = fakes.get(name) ?? (await vendor(name));
    fakes.set(name, fake);
    fake.steps.push(
      { reasoning: `Thought of <${name}>`, calls: [oslo, [long]] },
      { reasoning: "So.", text: `Answer ${turn}.` },
    );
    const attempts = await conversation(fake.model, { tools, history }).askUntilAnswered(`Question ${turn}.`);

    expect([name, fake.refusals, attempts.at(-1).text]).toEqual([name, [], `Answer ${turn}.`]);
    const sent = JSON.stringify(fake.sent());
    expect(sent.match(/Thought of <[^>]*>/g)).toEqual(
      Array(turn < everyVendor.length ? 1 : 2).fill(`Thought of <${name}>`),
    );
    expect(sent.match(/Answer \d+\./g) ?? []).toHaveLength(turn);
  }
});
