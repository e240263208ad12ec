import { once } from "node:events";
import { textOf } from "@agent/contracts";
import { agent, BelayError, builtins, flow, tool, z } from "@agent/interface";
import { scriptedModel } from "@agent/interface/testing";
import { fakeStore, gate } from "@agent/test-kit";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { appOn } from "../create-app.ts";
import { listen } from "../listen.ts";

/** What a customer must never see. Each is planted in the shop below, or in its reviewer's answer. */
export const secrets = [
  ...["instructions", "model", "reasoning", "tool", "description", "argument", "result", "child", "refused"],
  ...["correction", "payee", "error", "attribute", "reviewer", "reason"],
].map((word) => `secret_${word}`);
const inputTokens = 770_000;

/** The secrets in a text, and any sign of usage or cost. */
export const leaksIn = (text) => text.match(/secret_\w+|\b770000\b|Tokens|_tokens|costUsd|traceId/g) ?? [];

export const ann = { id: "ann", attributes: { note: "secret_attribute" } };
export const customer = (id, more = {}) => ({ name: "web", scope: "acme", user: { id }, can: ["chat"], ...more });
export const staff = { name: "secret_reviewer", scope: "acme", can: ["admin"] };

/**
 * The agent `support` first calls a hidden tool, a visible one and a child. Then it obeys the first word that it was
 * sent: "refund", "ask" or "fail". Otherwise it gives a reply that a guard corrects, and then a good one.
 */
function shop(held) {
  const [refunds, users] = [[], []];
  const read = (name, result, more) =>
    tool({
      name,
      description: name,
      effect: "read",
      input: z.object({ of: z.string() }),
      execute: () => result,
      ...more,
    });
  const model = scriptedModel(
    async ({ messages }) => {
      const at = messages.findLastIndex(({ role, content }) => role === "user" && !/secret_/.test(textOf(content)));
      const said = textOf(messages[at].content);
      const replies = messages.slice(at).filter(({ role }) => role === "assistant").length;
      const call = (name, input) => ({ name, input });
      if (replies === 0) {
        const calls = [
          call("secret_tool", { of: "secret_argument" }),
          call("track", { of: "order-7" }),
          call("clerk", { task: "secret_argument" }),
        ];
        return { text: "One moment.", reasoning: "secret_reasoning", calls, usage: { inputTokens, outputTokens: 0 } };
      }
      if (said.startsWith("hold")) await held.gate.opened;
      if (replies > 1) return `You said: ${said}`;
      if (said.startsWith("refund")) return { calls: [call("refund", { to: "secret_payee" })] };
      if (said.startsWith("ask")) return { calls: [call("ask_person", { question: "Which order?" })] };
      return said.startsWith("fail") ? new BelayError("auth_failed", "secret_error") : "secret_refused";
    },
    { id: "secret_model" },
  );
  const support = agent({
    name: "support",
    instructions: ({ user }) => users.push(user) && "secret_instructions",
    model,
    tools: [
      read("secret_tool", "secret_result", { description: "secret_description" }),
      read("track", "in Oslo", { visible: true }),
      agent({ name: "clerk", model: scriptedModel(() => "secret_child") }).asTool(),
      tool({
        name: "refund",
        description: "Refund.",
        input: z.object({ to: z.string() }),
        needsApproval: true,
        execute: (input) => refunds.push(input) && "secret_result",
      }),
      builtins.askPerson(),
    ],
    middleware: [
      {
        onOutput: (output) =>
          output === "secret_refused" ? { type: "correct", reason: "secret_correction" } : undefined,
      },
    ],
  });
  // Its step has the name of a visible tool.
  const parcel = flow({
    name: "parcel",
    run: (_, ctx) => ctx.step("track", () => "secret_result").then(() => "Sent."),
  });
  return { agents: [support, parcel], refunds, users, requests: model.requests };
}

/** The shop on a loopback port, where a request says who its caller is. Only the WebSocket goes through the port. */
export async function shopForCustomers(config = {}) {
  const held = {};
  const made = shop(held);
  const store = fakeStore(Date);
  const server = { drainMs: 0, keys: [{ name: "unused", key: "unused-key-01" }], ...config.server };
  const authenticate = ({ headers }) => JSON.parse(headers.get("x-caller"));
  const options = { host: "127.0.0.1", port: 0, authenticate };
  const { url, service, close } = await listen({ agents: made.agents, store, ...config, server }, options);
  onTestFinished(close);
  const app = appOn(service);

  function send(caller, path, body, { method = body === undefined ? "GET" : "POST", headers } = {}) {
    const usual = {
      host: "localhost",
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    };
    const all = { ...usual, "x-caller": JSON.stringify(caller), ...headers };
    return app.fetch(new Request(`http://localhost${path}`, { method, headers: all, body: JSON.stringify(body) }));
  }

  async function ask(...request) {
    const response = await send(...request);
    const text = await response.text();
    return { status: response.status, text, body: text.startsWith("{") ? JSON.parse(text) : undefined };
  }

  /** Sends one command over a new WebSocket, and gives all that comes back until an error or the `last` type. */
  async function command(caller, given, last = "outcome") {
    const socket = new WebSocket(`${url.replace("http", "ws")}/v1/ws`, {
      headers: { "x-caller": JSON.stringify(caller) },
    });
    await once(socket, "open");
    const heard = [];
    await new Promise((resolve) => {
      socket.on(
        "message",
        (bytes) => [last, "error"].includes(heard[heard.push(JSON.parse(bytes)) - 1].type) && resolve(),
      );
      socket.send(JSON.stringify(given));
    });
    socket.terminate();
    return { text: JSON.stringify(heard), heard };
  }

  /** Runs an agent for Ann from trusted code, and gives the outcome. */
  const run = async (input, { agent = "support", ...more } = {}) =>
    (await app.runtime.start(agent, input, { scope: "acme", user: ann, ...more })).outcome();

  /** Starts a run for Ann that does not end until `letGo` is called. */
  async function hold(input) {
    held.gate = gate();
    held.run = await app.runtime.start("support", input, { scope: "acme", user: ann });
    return held.run.info();
  }

  function letGo() {
    held.gate?.open();
    return held.run?.outcome();
  }

  /** How many events the session has, once none of its runs is going. A held run is not waited for. */
  async function journalLength(session) {
    for (const { runId } of await app.runtime.runs({ session }))
      if (runId !== held.run?.id) await (await app.runtime.get(runId)).outcome();
    return (await store.head(session))?.seq;
  }
  return { ...made, url, service, runtime: app.runtime, send, ask, command, run, hold, letGo, journalLength };
}

let count = 0;

/** The body with which each protocol's client says `text` in a session. */
export const bodies = {
  useChat: (id, text) => ({ id, messages: [{ id: `m${++count}`, role: "user", parts: [{ type: "text", text }] }] }),
  agUi: (threadId, content) => ({ threadId, runId: "r", messages: [{ id: `m${++count}`, role: "user", content }] }),
  openAi: (content) => ({ model: "support", messages: [{ role: "user", content }] }),
  mcp: (name, input) => ({
    ...{ jsonrpc: "2.0", id: 1, method: "tools/call" },
    params: { name, arguments: input, _meta: { progressToken: 1 } },
  }),
};
