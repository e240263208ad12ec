import { expect, it } from "vitest";
import { classifyFailure } from "./classify-failure.ts";

const classify = (status, error, headers = {}) =>
  classifyFailure(
    { status, headers, body: typeof error === "string" ? error : JSON.stringify({ error }) },
    { label: "m" },
  );

it.each([
  [400, "You have reached your specified API usage limits.", "quota_exceeded"],
  [429, { type: "exceeded_current_quota_error" }, "quota_exceeded"],
  [429, { code: "1113", message: "余额不足" }, "quota_exceeded"],
  [429, 'upstream said: {"error":{"code":"insufficient_quota"}}', "quota_exceeded"],
  [
    429,
    { code: "insufficient_quota", message: "Allocated quota exceeded, please increase your quota limit." },
    "rate_limited",
  ],
  [498, { code: "capacity_exceeded" }, "model_error"],
  [503, { type: "overloaded_error", message: "Busy with this context length." }, "model_error"],
  [
    422,
    { detail: [{ msg: "Extra inputs are not permitted", input: ["what is a context window"] }] },
    "request_refused",
  ],
  [200, { type: "permission_error" }, "request_refused"],
  [200, { type: "not_found_error" }, "model_not_found"],
])("classifies %i %j", (status, error, code) => {
  expect(classify(status, error).code).toBe(code);
});

it.each([
  ["This model's maximum context length is 8192 tokens. However, you requested 9000 tokens.", 8_192],
  ["This model's maximum prompt length is 131072 but the request contains 537812 tokens.", 131_072],
  ["prompt is too long: 204500 tokens > 200000 maximum", 200_000],
  ["The input token count (1100000) exceeds the maximum number of tokens allowed (1048576).", 1_048_576],
  ["request (9100 tokens) exceeds the available context size (8192 tokens), try increasing it", 8_192],
  ["Request too large for m on tokens per min (TPM): Limit 30,000, Requested 41200.", 30_000],
  ["Prompt contains 40000 tokens, too large for model with 32768 maximum context length", 32_768],
  ["Range of input length should be [1, 30720]", 30_720],
  ["prompt token count of 70000 exceeds the limit of 64000", 64_000],
  ["Your input exceeds the context window of this model.", undefined],
])("reads the window from %j", (message, window) => {
  const { code, contextWindow } = classify(400, { message });
  expect([code, contextWindow]).toEqual(["context_overflow", window]);
});

it("says where a model has moved", () => {
  expect(classify(308, "", { location: "https://new.example/v1?key=1" }).message).toMatch(
    /moved to https:\/\/new\.example\/v1 /,
  );
});
