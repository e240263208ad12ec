import { describe, expect, it } from "vitest";
import { collect, setUp } from "../harness.fixture.ts";
import { z } from "../index.ts";
import { used } from "./fakes/server.fixture.ts";
import { awkwardHistory, echo, everyVendor, image, natives, pdf, vendor } from "./vendors.fixture.ts";

const long = `mcp.server/${"very_".repeat(16)}long`;
const tools = [echo("maps.weather"), echo("maps_weather"), echo(long, z.object({}))];
const oslo = ["maps.weather", { city: "Oslo" }];
const of = (events, type) => events.filter((event) => event.type === type).map(({ data }) => data);

describe.each(everyVendor)("%s", (name) => {
  it.each([true, false])(
    "makes parallel calls under any names, and counts usage one way (stream: %s)",
    async (stream) => {
      const calls = [oslo, ["maps_weather", { city: "Lima", days: 2 }], [long]];
      const steps = [{ reasoning: "Three things.", text: "Looking.", calls }, { calls: [oslo] }, "Mild in both 🌤."];
      const fake = await vendor(name, steps, { stream });
      const settings = { temperature: 0.2, maxOutputTokens: 10 };
      const run = await (await setUp([], { model: fake.model, instructions: "Help.", tools, settings })).start();
      const events = await collect(run.events());

      expect(fake.refusals).toEqual([]);
      expect(await run.outcome()).toMatchObject({
        output: "Mild in both 🌤.",
        usage: { inputTokens: 3 * used.input, outputTokens: 3 * used.output },
      });
      expect(of(events, "tool.started").map(({ tool, input }) => [tool, input])).toEqual([
        ...calls.with(2, [long, {}]),
        oslo,
      ]);
      expect(
        of(events, "text.delta")
          .map(({ text }) => text)
          .join(""),
      ).toBe("Looking.Mild in both 🌤.");
      expect(of(events, "model.finished")[0]).toMatchObject({
        reasoning: "Three things.",
        modelVersion: `${fake.model.id}-1`,
        usage: { cachedInputTokens: used.cached, reasoningTokens: used.reasoning },
      });
      expect(JSON.stringify(fake.sent())).toContain("Three things.");
    },
  );

  it("is sent a history that it takes, whatever that holds", async () => {
    const fake = await vendor(name);
    const outcome = await (await setUp([], { model: fake.model, instructions: "Help.", tools })).run(awkwardHistory);
    expect([fake.refusals, outcome.status]).toEqual([[], "done"]);
    const sent = JSON.stringify(fake.sent());
    expect(sent.split(image.data)).toHaveLength(3);
    for (const text of [pdf.data, "city\\nOslo", "The shop has closed.", "A map."]) expect(sent).toContain(text);
    expect(sent).not.toMatch(/foreign/i);
  });

  it.each(["required", { name: "maps.weather" }])(
    "keeps to the tool choice %j until it has called",
    async (toolChoice) => {
      const fake = await vendor(name, ["No need.", { calls: [oslo] }, "Mild."]);
      const outcome = await (await setUp([], { model: fake.model, tools, settings: { toolChoice } })).run();
      expect(fake.refusals).toEqual([]);
      // Unless the vendor can be told and trusted, its first answer is sent back.
      const isForced = /"tool_choice":("(required|any)"|\{"type":"(any|tool|function)")|"ANY"/.test(
        JSON.stringify(fake.sent(0)),
      );
      expect(isForced).toBe(!/^(anthropic|deepseek|zhipu|moonshot|ollama)/.test(name));
      expect(outcome.output).toBe(isForced && !name.startsWith("llamacpp") ? "No need." : "Mild.");
    },
  );

  it("runs nothing when the tool choice is none", async () => {
    const fake = await vendor(name, [{ calls: [oslo] }, "Mild."]);
    const outcome = await (await setUp([], { model: fake.model, tools, settings: { toolChoice: "none" } })).run();
    expect([fake.refusals, outcome.output, outcome.usage.toolCalls]).toEqual([[], "Mild.", 0]);
  });

  it("gives structured output, with tools and without", async () => {
    const output = z.object({
      city: z.string().min(2),
      high: z.int().max(60).optional(),
      sky: z.enum(["clear", "grey"]),
    });
    const answer = '{"city":"Oslo","high":null,"sky":"grey"}';
    const fake = await vendor(name, [{ calls: [oslo] }, '{"city":"O","sky":"grey"}', answer, answer]);
    for (const offered of [tools, []]) {
      const outcome = await (await setUp([], { model: fake.model, tools: offered, output })).run();
      expect([fake.refusals, outcome.output]).toEqual([[], { city: "Oslo", sky: "grey" }]);
    }
    const isNative = (body) => /json_schema|json_object|responseJsonSchema/.test(JSON.stringify(body));
    expect(isNative(fake.sent(0))).toBe(/^(openai|anthropic|google|azure)\//.test(name));
    expect(isNative(fake.sent())).toBe(!name.startsWith("openai-compatible"));
  });
});

it("carries one session through every vendor and back, giving each only its own reasoning", async () => {
  let store: unknown;
  const fakes = new Map();
  for (const [turn, name] of [...everyVendor, ...natives].entries()) {
    const fake = fakes.get(name) ?? (await vendor(name));
    fakes.set(name, fake);
    fake.steps.push(
      { reasoning: `Thought of <${name}>`, calls: [oslo, [long]] },
      { reasoning: "So.", text: `Answer ${turn}.` },
    );
    const made = await setUp([], { model: fake.model, tools }, { store });
    store = made.store;
    const outcome = await made.run(`Question ${turn}.`, { session: "s" });
    await made.runtime.close();

    expect([name, fake.refusals, outcome.output]).toEqual([name, [], `Answer ${turn}.`]);
    const sent = JSON.stringify(fake.sent());
    expect(sent.match(/Thought of <[^>]*>/g)).toEqual(
      Array(turn < everyVendor.length ? 1 : 2).fill(`Thought of <${name}>`),
    );
    expect(sent.match(/Answer \d+\./g) ?? []).toHaveLength(turn);
  }
});
