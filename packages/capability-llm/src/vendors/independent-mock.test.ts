import { LLMock } from "@copilotkit/aimock";
import { describe, expect, it, onTestFinished } from "vitest";
import { conversation, toolSpec } from "./conversation.fixture.ts";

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
    return { mock, ...conversation(model, { instructions: "Help.", tools: [toolSpec("look")] }) };
  }

  it.each([true, false])("reasons, makes parallel calls and answers (stream: %s)", async (stream) => {
    const { mock, askUntilAnswered } = await serve({ stream });
    const toolCalls = ["Oslo", "Lima"].map((city) => ({ name: "look", arguments: JSON.stringify({ city }) }));
    mock.on(
      { predicate: ({ messages }) => messages.at(-1).role === "tool" },
      { content: "Mild in both.", reasoning: "Both are in." },
    );
    mock.onMessage("weather", { toolCalls });
    const [first, second] = await askUntilAnswered("How is the weather?");
    expect(second.text).toBe("Mild in both.");
    expect(first.calls.map(([, input]) => input)).toEqual([{ city: "Oslo" }, { city: "Lima" }]);
    expect(second.reasoning).toBe("Both are in.");
    expect(mock.getLastRequest().body.messages.filter(({ role }) => role === "tool")).toHaveLength(2);
  });

  it("may be tried again after a rate limit and a cut stream", async () => {
    const { mock, ask } = await serve();
    mock.nextRequestError(429, { message: "Slow down.", type: "rate_limit_error" });
    mock.on(
      { userMessage: "weather", sequenceIndex: 0 },
      { content: "A reply that is cut off part-way." },
      { truncateAfterChunks: 3, latency: 5 },
    );
    mock.onMessage("weather", { content: "Mild." });
    const attempts = [await ask("How is the weather?"), await ask(), await ask()];
    expect(attempts).toMatchObject([
      { error: { code: "rate_limited", class: "transient" } },
      { error: { code: "connection_failed", class: "transient" } },
      { text: "Mild." },
    ]);
  });
});
