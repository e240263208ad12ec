import { createServer } from "node:http";
import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { resolveModel } from "../providers/resolve-model.ts";
import { bodyReader } from "../wire/body-reader.ts";
import { ChatReply } from "./chat-reply.ts";

const text = (value) => [{ type: "text", text: value }];
const event = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
const delta = (value, finish_reason = null) => event({ choices: [{ delta: value, finish_reason }] });
const hello = { messages: [{ role: "user", content: text("hi") }], tools: [], settings: {} };

async function serve(respond, config = {}) {
  const seen = { bodies: [], urls: [], connections: 0, closed: 0 };
  const server = createServer(async (request, response) => {
    let body = "";
    for await (const chunk of request.setEncoding("utf8")) body += chunk;
    seen.bodies.push(JSON.parse(body));
    seen.urls.push(request.url);
    respond(response);
  });
  server.on("connection", (socket) => {
    seen.connections++;
    socket.on("close", () => seen.closed++);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1/?version=2`;
  const { model } = resolveModel(
    { provider: "openai-compatible", id: "m", baseUrl, ...config },
    { env: {}, baseDir: "." },
  );
  const generate = (request = hello, signal = new AbortController().signal) =>
    model.generate(request, { signal, onDelta() {} });
  return { seen, generate };
}

it("sends a history as the protocol wants it, with reasoning only to the model that wrote it", async () => {
  const { seen, generate } = await serve((response) => response.end(delta({ content: "ok" }, "stop")));
  const reasoning = (model) => ({
    type: "reasoning",
    text: "hm",
    vendor: { provider: "openai-compatible", model, data: { field: "reasoning_content" } },
  });
  await generate({
    messages: [
      { role: "system", content: text("Help.") },
      { role: "user", content: [...text("cut \ud83d"), { type: "image", mediaType: "image/png", data: "AAAA" }] },
      { role: "assistant", content: [reasoning("m")] },
      { role: "assistant", content: [reasoning("m"), { type: "call", id: "a", name: "look", arguments: '{"n":' }] },
      { role: "tool", content: [{ type: "result", callId: "a", name: "look", content: text("bad"), isError: true }] },
      { role: "assistant", content: [reasoning("other"), ...text("Sorry.")] },
    ],
    tools: [{ name: "look", description: "Look.", inputSchema: { type: "object" } }],
    settings: { temperature: 0, maxOutputTokens: 9, toolChoice: { name: "look" }, extraParams: { seed: 1 } },
  });
  expect(seen.urls).toEqual(["/v1/chat/completions?version=2"]);
  expect(seen.bodies[0]).toEqual({
    model: "m",
    stream: true,
    stream_options: { include_usage: true },
    temperature: 0,
    max_tokens: 9,
    seed: 1,
    tool_choice: { type: "function", function: { name: "look" } },
    tools: [
      {
        type: "function",
        function: { name: "look", description: "Look.", parameters: { type: "object", properties: {} } },
      },
    ],
    messages: [
      { role: "system", content: "Help." },
      {
        role: "user",
        content: [...text("cut \ufffd"), { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } }],
      },
      {
        role: "assistant",
        content: null,
        reasoning_content: "hm",
        tool_calls: [{ id: "a", type: "function", function: { name: "look", arguments: "{}" } }],
      },
      { role: "tool", tool_call_id: "a", content: "bad" },
      { role: "assistant", content: "Sorry." },
    ],
  });
});

it("reads a whole reply when streaming is off, and reuses its connection", async () => {
  const call = { id: "x", function: { name: "look", arguments: "{}" } };
  const usage = { prompt_tokens: 9, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 4 } };
  const body = {
    model: "m-1",
    usage,
    choices: [{ message: { content: "ok", tool_calls: [call, call] }, finish_reason: "length" }],
  };
  const { seen, generate } = await serve((response) => response.end(JSON.stringify(body)), { stream: false });
  expect(await generate()).toEqual({
    content: [...text("ok"), ...Array(2).fill({ type: "call", name: "look", arguments: "{}" })],
    finish: "length",
    usage: { inputTokens: 9, outputTokens: 2, cachedInputTokens: 4 },
    modelVersion: "m-1",
  });
  await generate();
  expect([seen.bodies[0], seen.connections]).toEqual([
    { model: "m", stream: false, messages: [{ role: "user", content: "hi" }] },
    1,
  ]);
});

const cutCall = delta({ tool_calls: [{ function: { name: "add", arguments: '{"b":23' } }] });

it.each([
  ["says nothing", () => {}, "idle_timeout", "transient"],
  ["falls silent", (response) => response.write(cutCall), "idle_timeout", "transient"],
  ["hangs up", (response) => response.write(cutCall, () => response.destroy()), "connection_failed", "transient"],
  ["ends early", (response) => response.end(cutCall), "reply_cut", "transient"],
  [
    "garbles a chunk",
    (response) => response.end(`${cutCall}data: {"cho\n\n${delta({}, "stop")}`),
    "reply_cut",
    "transient",
  ],
  ["finishes with an error", (response) => response.end(cutCall + delta({}, "error")), "model_error", "transient"],
  ["filters the reply", (response) => response.end(delta({}, "content_filter")), "content_filtered", "fatal"],
  ["is a web site", (response) => response.end("<!doctype html>"), "model_not_found", "fatal"],
  ["redirects", (response) => response.writeHead(307, { location: "/other" }).end(), "model_not_found", "fatal"],
  ["refuses the key", (response) => response.writeHead(401).end("{}"), "auth_failed", "fatal"],
  [
    "has a gateway down",
    (response) => response.writeHead(502).end("<title>Bad Gateway</title>"),
    "model_error",
    "transient",
  ],
])("fails the attempt when the server %s", async (_, respond, code, errorClass) => {
  const { generate } = await serve(respond, { idleTimeoutMs: code === "idle_timeout" ? 100 : undefined });
  await expect(generate()).rejects.toMatchObject({ code, class: errorClass });
});

it.each([
  [
    "keeps the connection open after its end marker",
    (response) => response.write(`${delta({ content: "ok" })}data: [DONE]\n\n`),
  ],
  [
    "hangs up after its finish reason",
    (response) => response.write(delta({ content: "ok" }, "stop"), () => response.destroy()),
  ],
  ["leaves out the last blank line", (response) => response.end(delta({ content: "ok" }, "stop").trim())],
])("takes the reply of a server that %s", async (_, respond) => {
  expect((await (await serve(respond)).generate()).content).toEqual(text("ok"));
});

it("passes on the server's wait, and what a failed attempt used", async () => {
  const limited = await serve((response) =>
    response.writeHead(429, { "retry-after-ms": "250", "retry-after": "9" }).end(),
  );
  await expect(limited.generate()).rejects.toMatchObject({ code: "rate_limited", retryAfterMs: 250 });
  const cut = await serve((response) => response.end(event({ usage: { prompt_tokens: 7, completion_tokens: 1 } })));
  await expect(cut.generate()).rejects.toMatchObject({ usage: { inputTokens: 7, outputTokens: 1 } });
});

it("closes its connection on abort", async () => {
  const controller = new AbortController();
  const { seen, generate } = await serve((response) => response.write(cutCall, () => controller.abort()));
  await expect(generate(hello, controller.signal)).rejects.toMatchObject({ name: "AbortError" });
  await vi.waitFor(() => expect(seen.closed).toBe(1));
});

it("assembles the same calls however a server labels and splits them", () => {
  const call = fc.record({
    name: fc.constantFrom("look", "pay"),
    arguments: fc.dictionary(fc.string(), fc.string()).map((value) => JSON.stringify(value)),
  });
  const habits = fc.record({
    index: fc.constantFrom("own", "zero", "none"),
    hasIds: fc.boolean(),
    piece: fc.integer({ min: 1, max: 30 }),
    packet: fc.integer({ min: 1, max: 200 }),
  });
  fc.assert(
    fc.property(fc.array(call, { minLength: 1, maxLength: 3 }), habits, (calls, { index, hasIds, piece, packet }) => {
      let body = "";
      for (const [at, { name, arguments: json }] of calls.entries()) {
        const label = { index: { own: at, zero: 0 }[index] };
        body += delta({ tool_calls: [{ ...label, id: hasIds ? `c${at}` : undefined, function: { name } }] });
        for (let from = 0; from < json.length; from += piece) {
          body += delta({ tool_calls: [{ ...label, function: { arguments: json.slice(from, from + piece) } }] });
        }
      }
      body += delta({}, "tool_calls");
      const reply = new ChatReply({}, () => {}, { tools: [] });
      const reader = bodyReader(reply);
      for (let from = 0; from < body.length; from += packet) reader.push(body.slice(from, from + packet));
      reader.end();
      expect(reply.finish().content).toEqual(calls.map((call) => ({ type: "call", ...call })));
    }),
    { seed: 4, numRuns: 500 },
  );
});

it("assembles 200 KB of arguments from 20-byte pieces that each repeat the name", async () => {
  const json = JSON.stringify({ code: `x{${"{ a piece of code. }".repeat(10_000)}` });
  const pieces = [json.slice(0, 11), ...json.slice(11).match(/.{1,20}/g)];
  const body = pieces
    .map((piece) => delta({ tool_calls: [{ function: { name: "save", arguments: piece } }] }))
    .join("");
  const { generate } = await serve((response) => response.end(body + delta({}, "tool_calls")));
  expect((await generate()).content).toEqual([{ type: "call", name: "save", arguments: json }]);
});
