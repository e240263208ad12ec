// Whether reading a reply costs in proportion to its length: one argument, in 20-byte pieces, over each protocol.
import { once } from "node:events";
import { createServer } from "node:http";
import { agent, tool, z } from "../dist/index.js";

const sizes = [200_000, 2_000_000];
const pieces = (text) => text.match(/.{1,20}/gs);
const chat = (deltas) => [
  ...deltas.map((delta) => ({ choices: [{ delta }] })),
  { choices: [{ finish_reason: "stop" }] },
];
const asText = (text) => chat(pieces(text).map((content) => ({ content })));

/** Each gives the events of a call to `save` with this text, and the model's config. */
const replies = {
  "Chat Completions": [
    {},
    (text) =>
      chat(
        pieces(JSON.stringify({ text })).map((piece) => ({
          tool_calls: [{ function: { name: "save", arguments: piece } }],
        })),
      ),
  ],
  Responses: [
    { protocol: "responses" },
    (text) => [
      { type: "response.output_item.added", output_index: 0, item: { type: "function_call", name: "save" } },
      ...pieces(JSON.stringify({ text })).map((delta) => ({
        type: "response.function_call_arguments.delta",
        output_index: 0,
        delta,
      })),
      { type: "response.completed" },
    ],
  ],
  Anthropic: [
    { protocol: "anthropic" },
    (text) => [
      { type: "content_block_start", index: 0, content_block: { type: "tool_use", name: "save" } },
      ...pieces(JSON.stringify({ text })).map((partial_json) => ({
        type: "content_block_delta",
        index: 0,
        delta: { partial_json },
      })),
      { type: "message_stop" },
    ],
  ],
  Gemini: [
    { protocol: "gemini" },
    (text) =>
      [
        { name: "save", willContinue: true },
        ...pieces(text).map((stringValue) => ({
          partialArgs: [{ jsonPath: "$.text", stringValue }],
          willContinue: true,
        })),
        {},
      ].map((functionCall) => ({
        candidates: [
          { content: { parts: [{ functionCall }] }, finishReason: functionCall.willContinue ? undefined : "STOP" },
        ],
      })),
  ],
  "tagged JSON": [
    {},
    (text) => asText(`<tool_call>${JSON.stringify({ name: "save", arguments: { text } })}</tool_call>`),
  ],
  "tagged XML": [{}, (text) => asText(`<function=save><parameter=text>${text}</parameter></function>`)],
  "bare JSON": [{}, (text) => asText(JSON.stringify({ name: "save", arguments: { text } }))],
  ReAct: [{ parser: "react" }, (text) => asText(`Action: save\nAction Input: ${JSON.stringify({ text })}`)],
};

let body = "";
const server = createServer((request, response) => request.resume().on("end", () => response.end(body)));
await once(server.listen(0, "127.0.0.1"), "listening");
const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;

let saved = "";
const execute = ({ text }) => {
  saved = text;
};
const tools = [
  tool({ name: "save", description: "Save.", input: z.object({ text: z.string() }), effect: "read", execute }),
];

console.log("\nCPU to read and run one call, the best of 5. Linear cost would grow 10x, and quadratic 100x:");
for (const [name, [config, eventsFor]] of Object.entries(replies)) {
  const saver = agent({
    name: "saver",
    tools,
    limits: { steps: 1 },
    model: { provider: "openai-compatible", id: "m", baseUrl, ...config },
  });
  const costs = [];
  for (const size of sizes) {
    const text = "{ a <piece> [of] x }".repeat(size / 20);
    body = Buffer.from(
      eventsFor(text)
        .map((event) => `data: ${JSON.stringify(event)}\n\n`)
        .join(""),
    );
    let best = Infinity;
    for (let round = 0; round < 5; round++) {
      saved = "";
      const before = process.cpuUsage();
      // The run ends at its step limit, once the tool has run.
      await saver.run("Save it.").catch(() => {});
      const { user, system } = process.cpuUsage(before);
      if (saved !== text) throw new Error(`${name} lost the argument.`);
      best = Math.min(best, (user + system) / 1000);
    }
    costs.push(best);
  }
  console.log(
    `  ${name.padEnd(18)}200 KB ${costs[0].toFixed(0).padStart(4)} ms   2 MB ${(costs[1] / costs[0]).toFixed(1)}x`,
  );
}
server.close().closeAllConnections();
