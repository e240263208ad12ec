import { describe, expect, it } from "vitest";
import { fromAiSdk } from "../ai-sdk/ai-sdk-model.ts";
import { conversation } from "../vendors/conversation.fixture.ts";
import { rawServer } from "../vendors/vendors.fixture.ts";
import { familyWindow } from "./family-window.ts";
import { loadPriceList } from "./price-list.ts";
import { tariffAt } from "./tariff.ts";

it.each([
  ["claude-sonnet-5-6", 1_000_000, 1_000_000],
  ["us.anthropic.claude-opus-5-6-v1:0", 1_000_000, 1_000_000],
  ["anthropic/claude-haiku-4.9", 200_000, 200_000],
  ["prod-GPT54-mini", 400_000, 400_000],
  ["auto", 128_000, undefined],
  ["gpt-6.2-sol", 400_000, 400_000],
  ["ft:gpt-4.1-mini:acme::a1", 128_000, 128_000],
  ["openai/o5-mini", 200_000, 200_000],
  ["models/gemini-flash-latest", 1_000_000, 1_000_000],
  ["qwen-plus", 256_000, 256_000],
  ["deepseek-v5", 1_000_000, undefined],
  ["kimi-k4", 256_000, undefined],
  ["GLM-6", 128_000, undefined],
  ["Qwen/Qwen3-32B", 128_000, undefined],
  ["mistral-small-latest", 128_000, undefined],
  ["gpt-4", undefined, undefined],
  ["prod", undefined, undefined],
])("gives %s a window of %s at a vendor, and %s on a server of the user's", (id, hosted, own) => {
  expect([familyWindow(id, { isHosted: true }), familyWindow(id, { isHosted: false })]).toEqual([hosted, own]);
});

describe("a stated charge", () => {
  const replies = {
    chat: (usage) => ({
      choices: [{ message: { content: "Hi" }, finish_reason: "stop" }],
      usage: { prompt_tokens: 1_000, completion_tokens: 0, ...usage },
    }),
    responses: (usage) => ({
      status: "completed",
      output: [{ type: "message", content: [{ type: "output_text", text: "Hi" }] }],
      usage: { input_tokens: 1_000, ...usage },
    }),
    anthropic: (usage) => ({
      type: "message",
      content: [{ type: "text", text: "Hi" }],
      stop_reason: "end_turn",
      usage: { input_tokens: 1_000, ...usage },
    }),
  };

  async function costOf(usage, { protocol = "chat", tariff } = {}) {
    const { model } = await rawServer((response) => response.end(JSON.stringify(replies[protocol](usage))));
    const result = await conversation({ ...model, protocol }, { tariff }).ask("Hi");
    expect(result.text).toBe("Hi");
    return result.usage.costUsd;
  }

  it.each([
    [{ cost: 0.25 }, 0.25],
    [{ cost: 0 }, 0],
    [{ cost: 0.25, is_byok: false, cost_details: { upstream_inference_cost: 0.25 } }, 0.25],
    [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, 5.25],
    [{ cost: 0, is_byok: true }, null],
    [{ cost: { total_cost: 0.5 } }, 0.5],
    [{ cost_in_usd_ticks: 2_500_000 }, 0.00025],
    [{ cost: 0.25, prompt_tokens: 0 }, 0.25],
    [{ cost: -1 }, null],
    [{ cost: null }, null],
  ])("is read from %j", async (usage, cost) => {
    expect(await costOf(usage)).toBe(cost);
  });

  it.each(["responses", "anthropic"])("is read in the %s protocol", async (protocol) => {
    expect(await costOf({ cost: 0.25 }, { protocol })).toBe(0.25);
  });

  it.each([{ openrouter: { usage: { cost: 0.25 } } }, { gateway: { cost: "0.25" } }])(
    "is read from an AI SDK model's %j",
    async (providerMetadata) => {
      const stream = [
        { type: "text-delta", id: "1", delta: "Hi" },
        { type: "finish", finishReason: "stop", usage: { inputTokens: 9, outputTokens: 1 }, providerMetadata },
      ];
      const doStream = async () => ({ stream });
      const model = fromAiSdk({ specificationVersion: "v2", provider: "p", modelId: "m", doStream });
      expect((await conversation(model).ask("Hi")).usage.costUsd).toBe(0.25);
    },
  );

  it("beats the list, but not the user's own price", async () => {
    const { tariff } = (await loadPriceList())("openrouter", "anthropic/claude-haiku-4.5");
    expect([await costOf({}, { tariff }), await costOf({ cost: 0.25 }, { tariff })]).toEqual([0.001, 0.25]);
    expect(await costOf({ cost: 0.25 }, { tariff: tariffAt({ inputPerMTok: 2_000, outputPerMTok: 0 }) })).toBe(2);
  });
});
