// Streams that vendors really sent: the provider fixtures of vercel/ai (Apache-2.0).
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "@agent/contracts";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { resolveModel } from "../providers/resolve-model.ts";
import { framed } from "./fakes/server.fixture.ts";
import { rawServer, recordings } from "./vendors.fixture.ts";

const folder = recordings("streams");
const providers = { chat: "openai-compatible", responses: "openai", anthropic: "anthropic", google: "google" };
const weather = ['weather{"location":"San Francisco"}'];
const calculator = (a, b, op) => [`calculator${JSON.stringify({ a, b, op })}`];

/** For each reply in a file: its calls, its tokens in and out, and how many parts hold a signature. Or the error's code. */
const expected = {
  "chat/alibaba-reasoning": [[[], 24, 1355, 0]],
  "chat/deepseek-tool-call": [[weather, 339, 83, 0]],
  "chat/mistral-reasoning": [[[], 10, 46, 0]],
  "chat/mistral-tool-call": [[weather, 124, 22, 0]],
  "chat/moonshotai-stream": [[[], 9, 12, 0]],
  "chat/openai-text": [[[], 16, 300, 0]],
  "chat/xai-tool-call": [[weather, 291, 222, 0]],
  "responses/azure-text.1": [[[], 11, 11, 0]],
  "responses/github-copilot-id-rotation.1": [[[], 19, 105, 0]],
  "responses/lmstudio-tool-call.2": [[weather, 182, 60, 0]],
  "responses/openai-error.1": ["quota_exceeded"],
  "responses/openai-phase.1": [[[], 7112, 463, 0]],
  "responses/openai-reasoning-encrypted-content.1": [
    [calculator(12, 7, "add"), 134, 28, 1],
    [calculator(19, 3, "multiply"), 221, 26, 0],
    [calculator(57, 10, "multiply"), 260, 26, 0],
    [[], 299, 12, 0],
  ],
  "responses/openai-web-search-tool.1": [[[], 31073, 4416, 0]],
  "anthropic/anthropic-clear-thinking.1": [[[], 69, 53, 1]],
  "anthropic/anthropic-json-output-format.1": [[[], 313, 305, 0]],
  "anthropic/anthropic-json-tool.1": [
    [['json{"elements":[{"location":"San Francisco","temperature":58,"condition":"sunny"}]}'], 849, 47, 0],
  ],
  "anthropic/anthropic-message-delta-input-tokens": [[[], 61, 2, 0]],
  "anthropic/anthropic-refusal": ["content_filtered"],
  "anthropic/anthropic-text": [[[], 12, 30, 0]],
  "anthropic/anthropic-web-fetch-tool.1": [[[], 4230, 446, 0]],
  "google/google-reasoning-gemini3": [[[], 9, 325, 1]],
  "google/google-stream-tool-call-arguments": [
    [['getWeather{"location":"Boston"}', 'getWeather{"location":"San Francisco"}'], 26, 155, 1],
  ],
  "google/google-text": [[[], 9, 208, 1]],
  "google/google-tool-call": [[weather, 29, 60, 1]],
};

/** A reply's text and reasoning, read straight from its events. */
function said(events) {
  const join = (pick) =>
    events
      .flatMap(pick)
      .filter((piece) => typeof piece === "string")
      .join("");
  const delta = (event) => event.choices?.[0]?.delta ?? event.delta ?? {};
  const parts = (event) =>
    event.candidates?.[0].content.parts ?? (Array.isArray(delta(event).content) ? delta(event).content : []);
  const message = (event, isCommentary) =>
    event.type === "response.output_item.done" &&
    event.item.type === "message" &&
    (event.item.phase === "commentary") === isCommentary
      ? event.item.content.map(({ text }) => text)
      : [];
  return {
    text: join((event) => [
      delta(event).content,
      delta(event).text,
      ...parts(event).map(({ text }) => text),
      ...message(event, false),
    ]),
    reasoning: join((event) => [
      delta(event).reasoning_content,
      delta(event).thinking,
      /reasoning.*text\.done/.test(event.type) && event.text,
      ...parts(event).map(({ thinking }) => thinking?.[0].text),
      ...message(event, true),
    ]),
  };
}

describe.skipIf(!folder)("recorded streams", () => {
  it("are all listed here", () => {
    const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".jsonl"));
    expect(files.map((file) => file.slice(0, -6)).sort()).toEqual(Object.keys(expected).sort());
  });

  it.each(Object.entries(expected))("%s reads the same wherever it is split", async (file, results) => {
    const lines = readFileSync(join(folder, `${file}.jsonl`), "utf8")
      .split("\n")
      .filter(Boolean);
    const replies = [[]];
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.type === "response.created" && replies[0].length > 0) replies.push([]);
      replies.at(-1).push(event);
    }
    expect(replies).toHaveLength(results.length);

    // Each write is one chunk of the response, and reaches the client as one piece.
    let pieces = [];
    const server = await rawServer((response) => {
      for (const piece of pieces) response.write(piece);
      response.end();
    });
    const config = { ...server.model, provider: providers[file.split("/")[0]] };
    const { model } = resolveModel(config, { env: {}, baseDir: "." });
    const request = { messages: [{ role: "user", content: [{ type: "text", text: "hi" }] }], tools: [], settings: {} };

    for (const [at, events] of replies.entries()) {
      const property = fc.asyncProperty(
        fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1 }),
        fc.boolean(),
        async (sizes, isCrlf) => {
          const bytes = Buffer.from(framed(events).replaceAll("\n", isCrlf ? "\r\n" : "\n"));
          pieces = [];
          for (let from = 0; from < bytes.length; from += pieces.at(-1).length) {
            pieces.push(bytes.subarray(from, from + sizes[pieces.length % sizes.length]));
          }
          const reply = await model
            .generate(request, { signal: new AbortController().signal, onDelta() {} })
            .catch((error) => error);
          if (typeof results[at] === "string") return void expect(reply.code).toBe(results[at]);

          const { content, usage, modelVersion } = reply;
          const calls = content
            .filter(({ type }) => type === "call")
            .map((call) => call.name + JSON.stringify(JSON.parse(call.arguments)));
          const signed = content.filter(({ vendor }) =>
            /(signature|encrypted_content)":"[^"]{20}/.test(JSON.stringify(vendor)),
          );
          const reasoning = content.map((part) => (part.type === "reasoning" ? part.text : "")).join("");
          expect([calls, usage.inputTokens, usage.outputTokens, signed.length]).toEqual(results[at]);
          expect({ text: textOf(content), reasoning }).toEqual(said(events));
          expect(lines.join()).toContain(`"${modelVersion}"`);
        },
      );
      await fc.assert(property, { seed: 11, numRuns: 6 });
    }
  });
});
