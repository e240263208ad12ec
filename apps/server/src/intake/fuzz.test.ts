import { once } from "node:events";
import { seededRandom } from "@agent/test-kit";
import { expect, it } from "vitest";
import { WebSocket } from "ws";
import { framesIn, served } from "../server.fixture.ts";

/** The cases are divided among the doors. */
const cases = Number(process.env.BELAY_FUZZ_RUNS ?? 400);
const firstSeed = Number(process.env.BELAY_SEED ?? 1);

const oddValues = [
  ...[null, true, 0, -1, 1.5, 1e308, 2 ** 53, [], {}, [[]], [null], [{}], { toString: 1, valueOf: 1 }, { length: 1e9 }],
  ...["", " ", "\0", "\ud800", "\r\n", "é😀", "__proto__", "constructor", "%", "data:", "data:,%", "#", "#/a/b"],
  ...["user", "assistant", "system", "tool", "text", "image", "file", "binary", "x".repeat(20_000)],
  JSON.parse('{"__proto__":{"role":"user"}}'),
  Array(100).fill({ type: 1 }),
];

/** The body with one or two of its values, or of its bytes, changed. */
function mutated(valid, seed) {
  const draw = seededRandom(seed);
  const random = (bound) => Math.floor(draw() * bound);
  const pick = (list) => list[random(list.length)];
  const root = { body: structuredClone(valid) };
  const placesIn = (holder) =>
    Object.entries(holder).flatMap(([key, value]) => [
      [holder, key],
      ...(Object(value) === value ? placesIn(value) : []),
    ]);
  for (let count = 1 + random(2); count > 0; count--) {
    const places = placesIn(root);
    const [[holder, key], [otherHolder, otherKey]] = [pick(places), pick(places)];
    const how = random(8);
    if (how === 0 && holder !== root) delete holder[key];
    else if (how === 1) holder[String(pick(oddValues.filter((one) => typeof one === "string")))] = 1;
    else holder[key] = structuredClone(how === 2 ? otherHolder[otherKey] : pick(oddValues));
  }
  const bytes = Buffer.from(JSON.stringify(root.body));
  if (random(10) === 0) bytes[random(bytes.length)] = random(256);
  return random(20) === 0 ? bytes.subarray(0, random(bytes.length)) : bytes;
}

const png = "data:image/png;base64,iVBORw0KGgo=";
const text = { type: "text", text: "hi" };
const input = [
  { role: "assistant", content: "Yes?" },
  { role: "user", content: [text, { type: "file", mediaType: "image/png", url: png, name: "a.png" }] },
];
const start = (id) => ({ agent: "support", input, session: id, runId: id, data: { a: [1] }, scope: "s" });
const schema = { type: "object", properties: { a: { anyOf: [{ $ref: "#" }, { enum: [1] }] } }, required: ["a"] };
const approval = { type: "approve", input: { cents: 5 } };

/** For each door: a valid request, given a new id and a run that waits for an approval. */
const doors = {
  start: (id) => ["/v1/runs?wait=true", start(id)],
  fork: (_, { runId }) => [`/v1/runs/${runId}/fork?wait=true`, { at: 1, input }],
  resume: (_, { runId }) => [`/v1/runs/${runId}/resume?wait=true`, { limits: { steps: 5, depth: 1 } }],
  answer: (_, { interrupts }) => [`/v1/interrupts/${interrupts[0].id}/answer?wait=true`, approval],
  OpenAI: () => [
    "/v1/chat/completions",
    {
      model: "sum",
      messages: [{ role: "user", content: [text, { type: "image_url", image_url: { url: png } }] }],
      stream: false,
      n: 1,
    },
  ],
  "OpenAI's response_format": () => [
    "/v1/chat/completions",
    {
      model: "sum",
      messages: [{ role: "user", content: "hi" }],
      response_format: { type: "json_schema", json_schema: { schema } },
    },
  ],
  useChat: (id) => [
    "/v1/agents/support/chat",
    {
      id,
      trigger: "submit-message",
      data: {},
      messages: [{ id, role: "user", parts: [text, { type: "file", url: png }] }],
    },
  ],
  "useChat's approvals": (_, { session, interrupts: [{ id }] }) => [
    "/v1/agents/support/chat",
    {
      id: session,
      messages: [
        {
          role: "assistant",
          parts: [{ type: "tool-refund", state: "approval-responded", approval: { id, approved: true } }],
        },
      ],
    },
  ],
  "AG-UI": (id) => [
    "/v1/agents/support/ag-ui",
    {
      threadId: id,
      runId: id,
      context: [{ description: "d", value: 1 }],
      forwardedProps: { a: 1 },
      messages: [
        {
          id,
          role: "user",
          content: [text, { type: "document", source: { type: "url", value: png }, metadata: { filename: "a" } }],
        },
      ],
    },
  ],
  "AG-UI's resume": (id, { session, interrupts }) => [
    "/v1/agents/support/ag-ui",
    {
      threadId: session,
      runId: id,
      messages: [],
      resume: [
        { interruptId: interrupts[0].id, status: "resolved", payload: { approved: true, editedArgs: { cents: 5 } } },
      ],
    },
  ],
  MCP: (session) => [
    "/mcp",
    {
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "support", arguments: { input: "hi", session }, _meta: { progressToken: 1 } },
    },
  ],
  "MCP's handshake": () => [
    "/mcp",
    {
      jsonrpc: "2.0",
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "c", version: "1" } },
    },
  ],
  WebSocket: (id) => [undefined, { type: "start", ref: 1, ...start(id) }],
};

async function overHttp(url, path, body) {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const response = await fetch(url + path, { method: "POST", body, headers });
  const answer = await response.text();
  const hasError = framesIn(answer).some((one) => one.type === "RUN_ERROR" || one.error || one.result?.isError);
  // A run that has failed, or whose answer does not fit a response_format, is an outcome and no refusal.
  const isOutcome = /"wrong_format"|"run_failed"|"structuredContent"/.test(answer);
  const isRefusal = (!response.ok || hasError) && !isOutcome;
  return { status: response.status, answer, isRefusal };
}

async function overSocket(url, body) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/v1/ws`);
  await once(socket, "open");
  socket.send(body);
  const answer = await new Promise((resolve) =>
    socket.on("message", (bytes) => /^\{"type":"(error|outcome)"/.test(bytes) && resolve(String(bytes))),
  );
  socket.close();
  return { status: 200, answer, isRefusal: JSON.parse(answer).type === "error" };
}

it.each(Object.keys(doors))("serves a damaged body for %s, or refuses it briefly and stores nothing", async (door) => {
  const logged = [];
  const logger = { debug() {}, info() {}, warn() {}, error: ({ error }) => logged.push(error) };
  const { url, run, service } = await served({ limits: { requestsPerMinute: 1e6 } }, { logger });
  const { runtime } = service.hosted;
  const stored = async () =>
    (await runtime.runs({ limit: 10_000 })).map(({ runId, status, interrupts }) => [runId, status, interrupts.length]);
  const refused = new Set();
  let paused = await run("refund 5");
  for (let round = 0; round <= cases / Object.keys(doors).length; round++) {
    const seed = firstSeed + round;
    if ((await runtime.interrupts({ session: paused.session })).length === 0) paused = await run("refund 5");
    const [path, valid] = doors[door](`id-${seed}`, paused);
    const body = round === 0 ? JSON.stringify(valid) : mutated(valid, seed);
    const before = await stored();
    const { status, answer, isRefusal } = await (path ? overHttp(url, path, body) : overSocket(url, body));
    const about = `seed ${seed}: ${String(body).slice(0, 600)} gave ${answer.slice(0, 300)}`;
    expect([status < 500, logged], about).toEqual([true, []]);
    refused.add(isRefusal);
    if (!isRefusal) continue;
    expect(answer.length, about).toBeLessThan(5_000);
    expect(await stored(), about).toEqual(before);
  }
  expect([...refused]).toEqual([false, true]);
});
