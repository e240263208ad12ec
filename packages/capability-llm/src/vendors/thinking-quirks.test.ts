import { expect, it } from "vitest";
import { conversation, toolSpec } from "./conversation.fixture.ts";
import { chat } from "./fakes/chat.fixture.ts";
import { responses } from "./fakes/responses.fixture.ts";
import { fakeServer } from "./fakes/server.fixture.ts";
import { vendor } from "./vendors.fixture.ts";

const tools = [toolSpec("look"), toolSpec("pay")];
const oslo = { city: "Oslo" };
const named = { type: "function", function: { name: "look" } };

it.each([
  ["moonshot/kimi-k3", {}, "required", "required"],
  ["moonshot/kimi-k3.1-turbo", {}, "required", "required"],
  ["moonshot/k3", {}, "required", "required"],
  ["moonshot/kimi-k2.5", {}],
  ["moonshot/kimi-k2.7-code", {}],
  ["moonshot/kimi-k2-thinking-turbo", {}],
  ["moonshot/kimi-k2-0905-preview", {}, "required", named],
  ["qwen/qwen3.5-plus", {}],
  ["qwen/qwen3.6-flash-2026-04-16", {}],
  ["qwen/qwen3.8-max", { enable_thinking: true }],
  ["qwen/qwen3.5-plus", { reasoning_effort: "none" }],
  ["qwen/qwen3-32b", {}],
  ["qwen/glm-5", {}],
  ["qwen/qwq-plus", { enable_thinking: false }],
  ["qwen/qwen3-235b-a22b-thinking-2507", { enable_thinking: false }],
  ["qwen/qwen-plus", { enable_thinking: true }],
  ["qwen/qwen3.5-plus", { enable_thinking: false }, "required", named],
  ["qwen/qwen-plus", {}, "required", named],
  ["qwen/qwen3-coder-plus", {}, "required", named],
  ["openrouter/moonshotai/kimi-k3", {}],
  ["openrouter/qwen/qwen3.6-plus", {}],
])("forces %s with %j only as far as it allows, and corrects the rest", async (name, extraParams, ...sent) => {
  const fake = await vendor(name, ["No need.", { calls: [["pay", oslo]] }, { calls: [["look", oslo]] }]);
  const { ask } = conversation(fake.model, { tools });
  const choosing = (toolChoice) => ask("go", { settings: { toolChoice, extraParams } });
  const attempts = [await choosing("required"), await choosing({ name: "look" }), await choosing({ name: "look" })];

  expect(fake.refusals).toEqual([]);
  expect([fake.sent(0).tool_choice, fake.sent(1).tool_choice]).toEqual([sent[0], sent[1]]);
  expect(attempts.map(({ problem }) => problem?.code)).toEqual([
    sent[0] === "required" ? undefined : "tool_choice_ignored",
    sent[1] === named ? undefined : "tool_choice_ignored",
    undefined,
  ]);
});

async function sentToAzure(protocol, id, settings) {
  const { baseUrl, requests, refusals } = await fakeServer(protocol, [], { provider: "azure" });
  await conversation({ provider: "azure", id, baseUrl, apiKey: "test-key" }, { tools, settings }).ask("go");
  expect([refusals, requests[0].body.model]).toEqual([[], id]);
  return requests[0].body;
}

it.each([
  "gpt-5.4",
  "gpt-5.4-mini",
  "gpt-5.5-2026-04-23",
  "gpt-5.10",
  "GPT-5.4",
  "gpt-5-4-nano",
  "gpt54",
  "prod-gpt-5_5-eastus",
  "my-gpt-6-sol",
  "team-codex",
])("speaks Responses to the Azure deployment %s, with the parameters under their names there", async (id) => {
  const extraParams = { reasoning_effort: "high", reasoning: { summary: "auto" }, verbosity: "low" };
  const body = await sentToAzure(responses, id, { temperature: 0, extraParams });
  expect(body).toMatchObject({ reasoning: { effort: "high", summary: "auto" }, text: { verbosity: "low" } });
  expect(body.temperature).toBe(id === "team-codex" ? 0 : undefined);
});

it.each([
  ["gpt-5.2", undefined],
  ["gpt-5-2025-08-07", undefined],
  ["gpt-5-0807", undefined],
  ["prod-GPT5-mini", undefined],
  ["eu-o3-mini", undefined],
  ["gpt-4o-prod", 0],
  ["gpt-35-turbo", 0],
  ["support", 0],
])("speaks Chat Completions to the Azure deployment %s", async (id, temperature) => {
  const body = await sentToAzure(chat, id, { temperature: 0, extraParams: { reasoning_effort: "low" } });
  expect([body.reasoning_effort, body.temperature]).toEqual(["low", temperature]);
});
