import { describe, expect, it } from "vitest";
import { tariffAt } from "../pricing/tariff.ts";
import { conversation, toolSpec } from "./conversation.fixture.ts";
import { cutOff, edited, look, reworded, unfinished } from "./edited-replies.fixture.ts";
import { framed, used } from "./fakes/server.fixture.ts";
import { natives, vendor } from "./vendors.fixture.ts";

const tariff = tariffAt({ inputPerMTok: 1, outputPerMTok: 1 });

/** What one attempt makes of these steps. */
async function meet(name, steps, options) {
  const fake = await vendor(name, steps);
  const attempt = await conversation(fake.model, { tools: [toolSpec("look")], tariff }).ask("go", options);
  expect(fake.refusals).toEqual([]);
  return { fake, ...attempt };
}

describe.each(natives)("%s", (name) => {
  it("gives no call of a stream that ends before its completion mark, and counts what that used", async () => {
    const { error, usage, calls } = await meet(name, [
      edited(name, look, (events, response) => response.end(framed(unfinished(events)))),
    ]);
    expect([error.code, error.class, usage.estimated, calls]).toEqual(["reply_cut", "transient", true, []]);
    expect(usage.inputTokens).toBeGreaterThan(20);
    expect(usage.outputTokens).toBeGreaterThan(8);
    expect(usage.costUsd * 1e6).toBeCloseTo(usage.inputTokens + usage.outputTokens);
  });

  it("counts what a cancelled call used", async () => {
    const stop = new AbortController();
    const { status, usage } = await meet(
      name,
      [edited(name, look, (events, response) => response.write(framed(unfinished(events))))],
      { signal: stop.signal, onDelta: () => queueMicrotask(() => stop.abort()) },
    );
    expect([status, usage.inputTokens > 0, usage.outputTokens > 0, usage.costUsd > 0]).toEqual([
      "cancelled",
      true,
      true,
      true,
    ]);
  });

  it("gives no call of a reply that reached the output limit", async () => {
    const { problem, calls, finish } = await meet(name, [cutOff(name, look)]);
    expect([problem.code, calls, finish]).toEqual(["call_cut_off", [], "length"]);
  });

  it("does not round a long integer, however it comes", async () => {
    const reply = { calls: [{ name: "look", input: { id: 7 } }] };
    const { content } = await meet(name, [reworded(name, reply, /(?<=[:"])7(?=\})/g, "12345678901234567891")]);
    expect(content.find(({ type }) => type === "call").arguments).toBe('{"id":12345678901234567891}');
  });

  it("is cut off if its reply has no end", async () => {
    let isClosed = false;
    const endless = edited(name, { text: "xxxxx", calls: [] }, (events, response) => {
      const at = events.findIndex((event) => JSON.stringify(event).includes("xxxxx"));
      const piece = framed([events[at]]).replace("xxxxx", "x".repeat(100_000));
      // A write to a closed socket fails at once, and going on would starve the event loop.
      const pour = (error) => error || response.write(piece, pour);
      response.on("close", () => (isClosed = true));
      response.write(framed(events.slice(0, at)), pour);
    });
    expect((await meet(name, [endless])).error).toMatchObject({ code: "reply_too_long", class: "fatal" });
    await expect.poll(() => isClosed).toBe(true);
  });
});

it.each([
  ["anthropic/m", '"tool_use"}', '"refusal"}', "content_filtered"],
  ["anthropic/m", '"tool_use"}', '"model_context_window_exceeded"}', "context_overflow"],
  ["anthropic/m", '"tool_use"}', '"schema_enforcement_failed"}', "corrected"],
  ["anthropic/m", '{"type":"message_stop"}', '{"type":"error","error":{"type":"overloaded_error"}}', "retried"],
  ["google/m", "STOP", "SAFETY", "content_filtered"],
  ["google/m", "STOP", "MALFORMED_FUNCTION_CALL", "corrected"],
  ["google/m", "STOP", "OTHER", "retried"],
  ["google/m", /^.*$/gs, 'data: {"promptFeedback":{"blockReason":"OTHER"}}\n\n', "content_filtered"],
  ["openai/m", '"status":"completed","model"', '"status":"failed","error":{"code":"server_error"},"model"', "retried"],
  [
    "openai/m",
    '"status":"completed","model"',
    '"status":"failed","error":{"code":"context_length_exceeded"},"model"',
    "context_overflow",
  ],
  [
    "openai/m",
    '"status":"completed","model"',
    '"status":"incomplete","incomplete_details":{"reason":"content_filter"},"model"',
    "content_filtered",
  ],
  ["groq/m", /^.*$/gs, '{"error":{"code":"tool_use_failed","type":"invalid_request_error"}}', "corrected"],
])("gives no call when %s ends a reply badly (%#)", async (name, from, to, expected) => {
  const { error, problem, calls } = await meet(name, [reworded(name, look, from, to)]);
  const result = error?.class === "transient" ? "retried" : (error?.code ?? (problem && "corrected"));
  expect([result, calls]).toEqual([expected, []]);
});

it("asks Gemini for the rest of a long reply, and joins it", async () => {
  const first = reworded("google/m", { text: "One, ", calls: [] }, '"STOP"', '"CONTINUATION","continuationToken":"T"');
  const { fake, ...attempt } = await meet("google/m", [first, "two."]);
  expect(attempt).toMatchObject({ text: "One, two.", usage: { outputTokens: 2 * used.output } });
  expect(fake.sent()).toEqual({ ...fake.sent(0), continuationToken: "T" });
});

it("sends a turn that Anthropic has paused back to it, with the vendor's own blocks", async () => {
  const search = { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: {} };
  const events = [
    { type: "message_start", message: { usage: { input_tokens: 5 } } },
    { type: "content_block_start", index: 0, content_block: search },
    { type: "content_block_delta", index: 0, delta: { type: "input_json_delta", partial_json: '{"query":"Oslo"}' } },
    { type: "message_delta", delta: { stop_reason: "pause_turn" } },
    { type: "message_stop" },
  ];
  const { fake, ...attempt } = await meet("anthropic/m", [(response) => response.end(framed(events)), "Mild."]);
  expect(attempt).toMatchObject({ text: "Mild.", calls: [], usage: { inputTokens: used.input + 5 } });
  expect(fake.sent().messages[1]).toEqual({ role: "assistant", content: [{ ...search, input: { query: "Oslo" } }] });
});

it.each([
  [
    "number no item, as llama.cpp does",
    (event) => ({ ...event, output_index: undefined, item_id: event.delta && "other" }),
  ],
  ["finish no item", (event) => (event.type === "response.output_item.done" ? {} : event)],
  ["list no output at the end", (event) => ({ ...event, response: { ...event.response, output: [] } })],
  ["come only at the end", (event) => (event.type === "response.completed" ? event : {})],
])("reads a call from Responses events that %s", async (_, change) => {
  const attempt = await meet("openai/m", [
    edited("openai/m", look, (events, response) => response.end(framed(events.map(change)))),
  ]);
  expect(attempt).toMatchObject({ text: look.text, calls: [["look", { city: "Oslo" }]] });
  expect(attempt.streamed).toBe(look.text);
});
