import { expect, it } from "vitest";
import { fromAiSdk } from "../ai-sdk/ai-sdk-model.ts";
import { conversation } from "../vendors/conversation.fixture.ts";
import { framed } from "../vendors/fakes/server.fixture.ts";
import { vendor } from "../vendors/vendors.fixture.ts";
import { classifyFailure } from "./classify-failure.ts";

const classify = (error, status = 429, headers = {}) =>
  classifyFailure({ status, headers, body: JSON.stringify({ error }) }, { label: "m" });

it.each([
  ["Limit 30000 per 1 min, used 29000. Please try again in 12s. Visit the docs.", 12_000],
  ["Please try again in 1.5s.", 1_500],
  ["Please try again in 1.1s.", 1_100],
  ["Please try again in 250ms.", 250],
  ["Please try again in 27.4ms", 28],
  ["Please try again in 1m30s.", 90_000],
  ["Please try again in 6m0s.", 360_000],
  ["Please try again in 2h3m4.5s.", 7_384_500],
  ["Try again in 12 seconds.", 12_000],
  ["Please retry after 1 second. To raise the limit, wait 2 days.", 1_000],
  ["Please retry in 34.074824224s.", 34_075],
  ["PLEASE WAIT 20 SECS BEFORE RETRYING", 20_000],
  ["try again in about 2 minutes and 5 seconds", 125_000],
  ["try again in 1 min, 30 sec", 90_000],
  ["Try again in 1,500 milliseconds", 1_500],
  ["Please try again in a minute.", 60_000],
  ["Try your request again after 3 hours", 10_800_000],
  ["Your limit resets in 1 day.", 86_400_000],
  ["Retry-After: 7", 7_000],
  ["Expected available in 9 seconds.", 9_000],
  ["请求过于频繁，请 12 秒后重试", 12_000],
  ["The limit is 20 requests in 1 minute. Try again later.", undefined],
  ["Try again in 5 messages.", undefined],
  ["Retry after 2026-01-01.", undefined],
  ["The upstream gave up after 30s.", undefined],
])("reads the wait in %j", (message, ms) => {
  expect(classify({ message }).retryAfterMs).toBe(ms);
});

it.each([
  [{ retry_after: 3 }, 3_000],
  [{ retryAfter: "2.5" }, 2_500],
  [{ retry_after_ms: 40 }, 40],
  [{ metadata: { retry_after_seconds: 8 } }, 8_000],
  [{ headers: { "Retry-After": "6" } }, 6_000],
  [{ details: [{ retryDelay: "1m2s" }] }, 62_000],
  [{ retry_after: 3, message: "Try again in 9s." }, 3_000],
  [{ retry_after: null, message: "Try again in 9s." }, 9_000],
])("reads the wait in the fields of %j", (error, ms) => {
  expect(classify(error).retryAfterMs).toBe(ms);
});

it("prefers a header, and waits for an outage too", () => {
  expect(classify({ message: "Try again in 9s." }, 429, { "retry-after": "2" }).retryAfterMs).toBe(2_000);
  expect(classify({ message: "Loading. Try again in 9s." }, 503).retryAfterMs).toBe(9_000);
});

const message = "Rate limit reached. Please try again in 1m30s.";

it.each([
  ["openai/gpt-6-sol", { type: "response.failed", response: { error: { code: "rate_limit_exceeded", message } } }],
  ["openai/gpt-6-sol", { type: "error", error: { type: "invalid_request_error", message } }],
  ["anthropic/claude-opus-5-5", { type: "error", error: { type: "rate_limit_error", message } }],
  ["google/gemini-3.8-flash", { error: { code: 429, status: "RESOURCE_EXHAUSTED", message } }],
  ["openai-compatible/m", { error: { message } }],
  ["openrouter/a/m", { choices: [{ error: { code: 429, message: "Provider error", metadata: { raw: message } } }] }],
])("reads the wait inside a stream of %s", async (name, event) => {
  const { model } = await vendor(name, [(response) => response.end(framed([event]))]);
  const { error } = await conversation(model).ask("Hi");
  expect(error).toMatchObject({ class: "transient", code: "rate_limited", retryAfterMs: 90_000 });
});

it.each([{ message }, new Error(message)])("reads the wait inside the stream of an AI SDK model", async (error) => {
  const doStream = async () => ({ stream: [{ type: "error", error }] });
  const model = fromAiSdk({ specificationVersion: "v3", provider: "p", modelId: "m", doStream });
  expect((await conversation(model).ask("Hi")).error).toMatchObject({ code: "rate_limited", retryAfterMs: 90_000 });
});
