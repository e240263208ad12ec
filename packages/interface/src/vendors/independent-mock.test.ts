import { LLMock } from "@copilotkit/aimock";
import { describe, expect, it, onTestFinished } from "vitest";
import { collect, setUp } from "../harness.fixture.ts";
import { echo } from "./vendors.fixture.ts";

describe.each([
  ["openai", "gpt-6-sol", "/v1"],
  ["anthropic", "claude-opus-5-5", "/v1"],
  ["google", "gemini-3.8-flash", "/v1beta"],
  ["deepseek", "deepseek-flash", "/v1"],
])("aimock as %s", (provider, id, version) => {
  async function serve(config) {
    const mock = new LLMock({ port: 0, host: "127.0.0.1", chunkSize: 4 });
    await mock.start();
    onTestFinished(() => mock.stop());
    const model = { provider, id, apiKey: "test-key", baseUrl: mock.url + version, ...config };
    const { start } = await setUp([], { model, instructions: "Help.", tools: [echo("look")] });
    const play = async () => {
      const run = await start("How is the weather?");
      const events = await collect(run.events());
      return {
        outcome: await run.outcome(),
        of: (type) => events.filter((event) => event.type === type).map(({ data }) => data),
      };
    };
    return { mock, play };
  }

  it.each([true, false])("reasons, makes parallel calls and answers (stream: %s)", async (stream) => {
    const { mock, play } = await serve({ stream });
    const toolCalls = ["Oslo", "Lima"].map((city) => ({ name: "look", arguments: JSON.stringify({ city }) }));
    mock.on(
      { predicate: ({ messages }) => messages.at(-1).role === "tool" },
      { content: "Mild in both.", reasoning: "Both are in." },
    );
    mock.onMessage("weather", { toolCalls });
    const { outcome, of } = await play();
    expect(outcome.output).toBe("Mild in both.");
    expect(of("tool.started").map(({ input }) => input)).toEqual([{ city: "Oslo" }, { city: "Lima" }]);
    expect(of("model.finished")[1].reasoning).toBe("Both are in.");
    expect(mock.getLastRequest().body.messages.filter(({ role }) => role === "tool")).toHaveLength(2);
  });

  it("is tried again after a rate limit and a cut stream", async () => {
    const { mock, play } = await serve();
    mock.nextRequestError(429, { message: "Slow down.", type: "rate_limit_error" });
    mock.on(
      { userMessage: "weather", sequenceIndex: 0 },
      { content: "A reply that is cut off part-way." },
      { truncateAfterChunks: 3, latency: 5 },
    );
    mock.onMessage("weather", { content: "Mild." });
    const { outcome, of } = await play();
    expect([outcome.output, of("model.failed").map(({ error }) => error.code)]).toEqual([
      "Mild.",
      ["rate_limited", "connection_failed"],
    ]);
  });
});
