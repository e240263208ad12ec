import { once } from "node:events";
import { BelayError } from "@agent/interface";
import { fakeStore } from "@agent/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { framesIn, served } from "../server.fixture.ts";

/**
 * A server whose store goes away at the next append after `fail()`. That append is stored, and its answer is lost if
 * `losesAnswer` is set. `stored` gives the ids of the runs.
 */
async function failing() {
  const inner = fakeStore(Date);
  const state = { isArmed: false, isDown: false, losesAnswer: false, isFull: false };
  const gone = () => new BelayError("store_unreachable", "Cannot reach db.internal.");
  const guarded = Object.entries(inner).map(([name, method]) => [
    name,
    async (...given) => {
      if (state.isDown) throw gone();
      if (state.isFull && name === "append") throw new BelayError("store_full", "The disk is full.");
      const result = await method(...given);
      // A retry's note is appended too, and has no run.
      if (name !== "append" || !state.isArmed || !(given[1].runs?.length || given[1].interrupts?.length)) return result;
      [state.isArmed, state.isDown] = [false, true];
      if (state.losesAnswer) throw gone();
      return result;
    },
  ]);
  const logger = { debug() {}, info() {}, warn() {}, error() {} };
  const server = await served({}, { store: Object.fromEntries(guarded), logger });
  onTestFinished(() => void Object.assign(state, { isDown: false, isFull: false }));
  const stored = async () => (await inner.runs({ limit: 10 })).map(({ id }) => id);
  return { ...server, state, stored, fail: (losesAnswer) => Object.assign(state, { isArmed: true, losesAnswer }) };
}

const messages = [{ id: "m", role: "user", content: "hi", parts: [{ type: "text", text: "hi" }] }];
const start = ["/v1/runs?wait=true", { agent: "support", input: "hi" }];
const completion = (headers, more) => ["/v1/chat/completions", { model: "support", messages, ...more }, { headers }];
const mcp = [
  "/mcp",
  { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "support", arguments: { input: "hi" } } },
  { headers: { "content-type": "application/json", accept: "application/json, text/event-stream" } },
];

describe.each([
  ["just after a run is stored", false],
  ["while a run is being stored", true],
])("when the store is lost %s", (_, losesAnswer) => {
  it.each([
    ["HTTP", start, 202, 504],
    ["OpenAI", completion({}), 202, 504],
    ["OpenAI with a key", completion({ "idempotency-key": "k" }), 504, 504],
    ["OpenAI's own client", completion({ "x-stainless-retry-count": "0" }), 504, 504],
    ["the AI SDK's provider", completion({ "user-agent": "ai-sdk/openai" }), 202, 400],
    ["an OpenAI stream", completion({}, { stream: true }), 200, 504],
    ["useChat", ["/v1/agents/support/chat", { id: "c", messages }], 200, 504],
    ["AG-UI", ["/v1/agents/support/ag-ui", { threadId: "t", runId: "r", messages }], 200, 200],
    ["MCP", mcp, 200, 200],
  ])("names the run to %s", async (_, request, ...statuses) => {
    const { api, fail, stored } = await failing();
    fail(losesAnswer);
    const { status, body } = await api(...request);
    const [runId, ...others] = await stored();
    expect([status, others]).toEqual([statuses[Number(losesAnswer)], []]);
    expect(JSON.stringify(body)).toContain(runId);
    expect(JSON.stringify(body)).not.toContain("db.internal");
  });

  it.each([
    [
      "an answer",
      "refund 5",
      ({ interrupts }) => [`/v1/interrupts/${interrupts[0].id}/answer?wait=true`, { type: "deny" }],
    ],
    ["a resumption", "fail", ({ runId }) => [`/v1/runs/${runId}/resume?wait=true`, {}]],
    ["a fork", "hi", ({ runId }) => [`/v1/runs/${runId}/fork?wait=true`, { at: 1 }]],
  ])("names the run of %s", async (_, input, request) => {
    const { api, run, fail, stored } = await failing();
    const earlier = await run(input);
    fail(losesAnswer);
    const { status, body } = await api(...request(earlier));
    expect([status, body.runId ?? body.error.runId]).toEqual([losesAnswer ? 504 : 202, (await stored())[0]]);
  });

  it("names the run on a socket", async () => {
    const { url, fail, stored } = await failing();
    const socket = new WebSocket(`${url.replace("http", "ws")}/v1/ws`);
    onTestFinished(() => socket.terminate());
    await once(socket, "open");
    fail(losesAnswer);
    const reply = new Promise((resolve) => socket.once("message", (bytes) => resolve(JSON.parse(bytes))));
    socket.send(JSON.stringify({ type: "start", ...start[1] }));
    const { type, run, error } = await reply;
    expect([type, (run ?? error).runId]).toEqual([losesAnswer ? "error" : "accepted", (await stored())[0]]);
  });
});

it("gives 503 and names no run if nothing could be stored", async () => {
  const { api, state, stored } = await failing();
  state.isFull = true;
  const { status, body } = await api(...start);
  expect([status, body.error.runId, await stored()]).toEqual([503, undefined, []]);
});

it("names the first attempt's run to a retry that cannot be noted", async () => {
  const { api, state, stored, held } = await failing();
  const attempt = (count) =>
    api(...completion({ "x-stainless-retry-count": count }, { messages: [{ role: "user", content: "slow" }] }));
  const first = attempt("0");
  await expect.poll(stored).toHaveLength(1);
  state.isFull = true;
  const { status, body } = await attempt("1");
  expect([status, [body.error.runId]]).toEqual([504, await stored()]);
  state.isFull = false;
  held.open();
  await first;
});

it("does not refuse an AG-UI request outright once one of its answers is stored", async () => {
  const { api, run } = await failing();
  const { runId, interrupts } = await run("refund 5", { session: "t" });
  const resume = [{ interruptId: interrupts[0].id, status: "resolved", payload: { approved: true } }];
  const empty = [{ id: "m", role: "user", content: "" }];
  const { body } = await api("/v1/agents/support/ag-ui", { threadId: "t", runId: "r", messages: empty, resume });
  expect(framesIn(body).at(-1)).toMatchObject({
    code: "partly_answered",
    message: expect.stringMatching(`${runId}.*is empty`),
  });
});
