import { describe, expect, it } from "vitest";
import { collect, setUp } from "../harness.fixture.ts";
import { z } from "../index.ts";
import { chat } from "./fakes/chat.fixture.ts";
import { framed, used } from "./fakes/server.fixture.ts";
import { echo, fakes, natives, vendor } from "./vendors.fixture.ts";

const price = { inputPerMTok: 1, outputPerMTok: 1 };
const look = { text: "Looking at it now, one moment please.", calls: [{ name: "look", input: { city: "Oslo" } }] };

/** A step that sends the vendor's events for `reply` as `change` leaves them. */
const edited = (name, reply, change) => (response, request) => {
  const [provider] = name.split("/");
  const { events } = (fakes[provider] ?? chat).answer(reply, request, { provider, salt: "" });
  change(events, response);
};
const reworded = (name, reply, from, to) =>
  edited(name, reply, (events, response) => response.end(framed(events).replaceAll(from, to)));
const unfinished = (events) =>
  events.slice(
    0,
    events.findIndex((event) => /finish_?reason":"|message_delta|response.completed/i.test(JSON.stringify(event))),
  );

async function meet(name, steps, agent = {}) {
  const fake = await vendor(name, steps, { price });
  const run = await (await setUp([], { model: fake.model, tools: [echo("look")], ...agent })).start();
  const events = await collect(run.events());
  expect(fake.refusals).toEqual([]);
  return {
    fake,
    outcome: await run.outcome(),
    of: (type) => events.filter((event) => event.type === type).map(({ data }) => data),
  };
}

describe.each(natives)("%s", (name) => {
  it("runs nothing of a stream that ends before its completion mark, and counts what that used", async () => {
    const { outcome, of } = await meet(name, [
      edited(name, look, (events, response) => response.end(framed(unfinished(events)))),
    ]);
    const [{ error, usage }] = of("model.failed");
    expect([error.code, usage.estimated, outcome.usage.toolCalls, of("text.retracted").length]).toEqual([
      "reply_cut",
      true,
      0,
      1,
    ]);
    expect(usage.inputTokens).toBeGreaterThan(20);
    expect(usage.outputTokens).toBeGreaterThan(8);
    expect(outcome.usage.inputTokens).toBe(used.input + usage.inputTokens);
    expect(outcome.usage.costUsd * 1e6).toBeCloseTo(outcome.usage.inputTokens + outcome.usage.outputTokens);
  });

  it("counts what a cancelled call used", async () => {
    const fake = await vendor(
      name,
      [edited(name, look, (events, response) => response.write(framed(unfinished(events))))],
      { price },
    );
    const { start, runtime } = await setUp([], { model: fake.model });
    const run = await start();
    for await (const { type } of run.events()) if (type === "text.delta") break;
    const { status, usage } = await (await runtime.cancel(run.id)).outcome();
    expect([status, usage.inputTokens > 0, usage.outputTokens > 0, usage.costUsd > 0]).toEqual([
      "cancelled",
      true,
      true,
      true,
    ]);
  });

  it("runs no call of a reply that reached the output limit", async () => {
    const cut = (text) =>
      ({ tool_calls: "length", tool_use: "max_tokens", STOP: "MAX_TOKENS", completed: "incomplete" })[text];
    const { outcome, of } = await meet(name, [
      reworded(name, look, /(?<=(reason|status)":")(tool_calls|tool_use|STOP|completed)/gi, cut),
    ]);
    expect([outcome.output, outcome.usage.toolCalls, of("model.finished")[0].finish]).toEqual(["Done.", 0, "length"]);
  });

  it("does not round a long integer, however it comes", async () => {
    const reply = { calls: [{ name: "look", input: { id: 7 } }] };
    const step = reworded(name, reply, /(?<=[:"])7(?=\})/g, "12345678901234567891");
    const { of } = await meet(name, [step], { tools: [echo("look", z.object({ id: z.number() }))] });
    expect([of("model.finished")[0].calls[0].arguments, of("tool.started")]).toEqual([
      '{"id":12345678901234567891}',
      [],
    ]);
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
    const { outcome } = await meet(name, [endless]);
    expect(outcome).toMatchObject({ error: { code: "reply_too_long" }, usage: { modelCalls: 1 } });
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
])("runs nothing when %s ends a reply badly (%#)", async (name, from, to, expected) => {
  const { outcome, of } = await meet(name, [reworded(name, look, from, to)]);
  const recovery = of("model.failed").length > 0 ? "retried" : of("model.finished")[0]?.problem && "corrected";
  expect([outcome.error?.code ?? recovery, outcome.usage.toolCalls]).toEqual([expected, 0]);
});

it("asks Gemini for the rest of a long reply, and joins it", async () => {
  const first = reworded("google/m", { text: "One, ", calls: [] }, '"STOP"', '"CONTINUATION","continuationToken":"T"');
  const { fake, outcome } = await meet("google/m", [first, "two."]);
  expect(outcome).toMatchObject({ output: "One, two.", usage: { modelCalls: 1, outputTokens: 2 * used.output } });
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
  const { fake, outcome } = await meet("anthropic/m", [(response) => response.end(framed(events)), "Mild."]);
  expect(outcome).toMatchObject({ output: "Mild.", usage: { toolCalls: 0, inputTokens: used.input + 5 } });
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
  const { of } = await meet("openai/m", [
    edited("openai/m", look, (events, response) => response.end(framed(events.map(change)))),
  ]);
  expect(of("model.finished")[0]).toMatchObject({
    text: look.text,
    calls: [{ tool: "look", arguments: '{"city":"Oslo"}' }],
  });
  expect(
    of("text.delta")
      .map(({ text }) => text)
      .join(""),
  ).toBe(`${look.text}Done.`);
});
