// A scripted Chat Completions server. It runs in the benchmark's own process, so no contender pays for its CPU.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { add, answerIn, argumentsAt, resultOf } from "./work.mjs";

const usage = { prompt_tokens: 50, completion_tokens: 10, total_tokens: 60 };
const choice = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
const callDelta = (fields) => choice({ tool_calls: [{ index: 0, ...fields }] });
const textOf = ({ content }) => (typeof content === "string" ? content : JSON.stringify(content));

/** The last piece of the arguments is `45}`, so a stream cut before it ends inside a number. */
function callChunks(step, id) {
  const text = JSON.stringify(argumentsAt(step));
  return [
    choice({ role: "assistant" }),
    callDelta({ id: `call_${id}`, type: "function", function: { name: add.name, arguments: "" } }),
    ...[text.slice(0, -3), text.slice(-3)].map((piece) => callDelta({ function: { arguments: piece } })),
    choice({}, "tool_calls"),
  ];
}

const answerChunks = (deltas) => [
  choice({ role: "assistant" }),
  ...answerIn(deltas).map((content) => choice({ content })),
  choice({}, "stop"),
];

/**
 * Replies with a call until a run has had `steps` replies, the last of which is text in `deltas` pieces.
 * With `together`, no reply starts until that many requests are open. With `cutsFirst`, the first one stops short.
 * `seen` counts the requests, and those that lack the tool, streaming or any earlier result.
 */
export async function serveModel({ steps, deltas, resultBytes, together = 1, cutsFirst = false }) {
  const seen = { requests: 0, flawed: 0 };
  const results = Array.from({ length: steps }, (_, at) => resultOf(argumentsAt(at + 1), resultBytes));
  const allOpen = Promise.withResolvers();

  async function reply(request, response) {
    const { messages, tools, stream } = await json(request);
    const id = ++seen.requests;
    const sent = messages.filter(({ role }) => role === "tool");
    const hasResults = sent.every((message, at) => textOf(message).includes(results[at]));
    if (!(stream && hasResults && tools?.some((tool) => tool.function.name === add.name))) seen.flawed++;
    if (id === together) allOpen.resolve();
    await allOpen.promise;

    const step = sent.length + 1;
    const chunks = step < steps ? callChunks(step, id) : answerChunks(deltas);
    const isCut = cutsFirst && id === 1;
    const head = { id: `chatcmpl-${id}`, object: "chat.completion.chunk", created: 1, model: "m" };
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const chunk of isCut ? chunks.slice(0, -2) : [...chunks, { choices: [], usage }])
      response.write(`data: ${JSON.stringify({ ...head, ...chunk })}\n\n`);
    response.end(isCut ? "" : "data: [DONE]\n\n");
  }

  const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) =>
    reply(request, response).catch(() => {
      seen.flawed++;
      response.destroy();
    }),
  );
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    seen,
    close: () => server.close().closeAllConnections(),
  };
}
