import { textOf } from "@agent/contracts";
import { agent, BelayError, builtins, flow, tool, z } from "@agent/interface";
import { scriptedModel } from "@agent/interface/testing";
import { gate } from "@agent/test-kit";
import { onTestFinished } from "vitest";
import { listen } from "./listen.ts";

export { gate };

export const keys = [
  { name: "root", key: "root-key-0001", can: ["admin"] },
  { name: "acme", key: "acme-key-0001", scope: "acme", can: ["run", "read", "answer"] },
  { name: "rival", key: "rival-key-001", scope: "rival", can: ["admin"] },
  { name: "runner", key: "runner-key-01", scope: "acme", can: ["run"] },
  { name: "reader", key: "reader-key-01", scope: "acme", can: ["read"] },
];
export const bearer = (name) => ({ authorization: `Bearer ${keys.find((key) => key.name === name).key}` });

/**
 * A shop whose model obeys the last message: "look", "refund 5", "ask", "fail", "flaky", "slow" or anything to echo.
 * "flaky" and "slow" write dots until the gate `held` opens. Then "flaky" fails once, and "slow" finishes.
 */
export function shop() {
  const [refunds, held] = [[], gate()];
  let hasFlaked = false;
  const script = scriptedModel(({ messages }) => {
    const last = messages.at(-1);
    if (last.role === "tool") return `Result: ${textOf(last.content[0].content)}`;
    const [word, cents] = textOf(last.content).split(" ");
    if (word === "fail") return new BelayError("bad_key", "The vendor refused the key.");
    const calls = {
      __proto__: null,
      look: { name: "look" },
      refund: { name: "refund", input: { cents } },
      ask: { name: "ask_person", input: { question: "Which?" } },
    };
    return {
      text: calls[word] ? "One moment." : `You said: ${textOf(last.content)}`,
      calls: calls[word] && [calls[word]],
      usage: { inputTokens: 10, outputTokens: 2 },
    };
  });
  const model = {
    ...script,
    async generate(request, options) {
      const said = textOf(request.messages.at(-1).content);
      const isFlaky = said === "flaky" && !hasFlaked;
      if (!isFlaky && said !== "slow") return script.generate(request, options);
      hasFlaked ||= isFlaky;
      // Deltas are only sent live, so the model keeps writing for a client that joins late.
      let text = "";
      const timer = setInterval(() => {
        text += ".";
        options.onDelta({ type: "text", text: "." });
      }, 5);
      await Promise.race([held.opened, new Promise((resolve) => options.signal.addEventListener("abort", resolve))]);
      clearInterval(timer);
      if (isFlaky) throw new BelayError("cut", "The stream was cut.", { class: "transient" });
      return { content: [{ type: "text", text: `${text}... done` }] };
    },
  };
  const tools = [
    tool({ name: "look", description: "Look.", effect: "read", execute: () => ({ order: 7 }) }),
    tool({
      name: "refund",
      description: "Refund.",
      input: z.object({ cents: z.int() }),
      needsApproval: true,
      execute: ({ cents }) => refunds.push(cents) && "paid",
    }),
    builtins.askPerson(),
  ];
  const support = agent({ name: "support", description: "Helps.", model, tools, retry: { baseMs: 1 } });
  const clerk = agent({ name: "clerk", model, tools });
  const delegating = scriptedModel(({ messages }) => {
    const { role, content } = messages.at(-1);
    return role === "tool"
      ? `Clerk: ${textOf(content[0].content)}`
      : { calls: [{ name: "clerk", input: { task: textOf(content) } }] };
  });
  const agents = [
    support,
    agent({ name: "boss", model: delegating, tools: [clerk.asTool()] }),
    flow({ name: "sum", run: (input) => ({ length: input.length }) }),
  ];
  return { agents, refunds, held, requests: script.requests };
}

/** The shop on a loopback port. `api` gives the status and the JSON. */
export async function served(server = {}, more = {}) {
  const made = shop();
  const listening = await listen(
    { agents: made.agents, server: { drainMs: 0, ...server }, ...more },
    { host: "127.0.0.1", port: 0 },
  );
  onTestFinished(listening.close);
  const { url } = listening;
  const as =
    (name) =>
    async (path, body, { headers, method = body === undefined ? "GET" : "POST" } = {}) => {
      const response = await fetch(url + path, {
        method,
        body: typeof body === "string" ? body : JSON.stringify(body),
        headers: { ...(name && bearer(name)), ...headers },
      });
      const text = await response.text();
      return { status: response.status, headers: response.headers, body: /^[[{]/.test(text) ? JSON.parse(text) : text };
    };
  const api = as(server.keys && "root");
  const run = async (input, options = {}, call = api) =>
    (await call("/v1/runs?wait=true", { agent: "support", input, ...options })).body;
  return { ...made, ...listening, api, as, run };
}

/** The JSON of each frame in an event stream's text. */
export const framesIn = (text) => [...text.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json));
