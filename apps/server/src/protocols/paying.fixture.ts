import { textOf } from "@agent/contracts";
import { agent, tool, z } from "@agent/interface";
import { scriptedModel } from "@agent/interface/testing";
import * as sdk7 from "ai";
import * as sdk5 from "ai-5";
import * as sdk6 from "ai-6";
import { keys, served } from "../server.fixture.ts";

export const sdks = [
  ["7", sdk7],
  ["6", sdk6],
  ["5", sdk5],
];

/** The header of a customer, who has only the permission `chat`. */
export const asCustomer = (name) => ({ authorization: `Bearer ${name}-key-000001` });
const customers = ["ann", "bob"].map((id) => ({
  ...{ name: id, key: `${id}-key-000001`, scope: "acme" },
  ...{ user: { id }, can: ["chat"] },
}));

/**
 * A server whose agent pays for "Book <city>", and answers anything else with the number of its request. Its model first
 * calls `till.beforeReply`, and its tool `till.beforePaying`, and each waits for what that returns.
 */
export async function paying({ needsApproval, ...options } = {}) {
  const till = { paid: [], beforeReply() {}, beforePaying() {} };
  const script = scriptedModel(({ messages }) => {
    const [, city] = /^Book (\w+)/.exec(textOf(messages.at(-1).content)) ?? [];
    return city ? { calls: [{ name: "pay", input: { city } }] } : `Answer ${script.requests.length}`;
  });
  async function generate(...given) {
    await till.beforeReply();
    return script.generate(...given);
  }
  async function execute({ city }) {
    await till.beforePaying();
    return `ticket ${till.paid.push(city)}`;
  }
  const input = z.object({ city: z.string() });
  const tools = [tool({ name: "pay", description: "Pay.", input, needsApproval, execute })];
  const server = await served(
    { keys: [...keys, ...customers] },
    { agents: [agent({ name: "support", model: { ...script, generate }, tools, ...options })] },
  );
  return {
    ...server,
    till,
    requests: script.requests,
    /** The texts in the model's latest request, with a note on writes cut down to its list. */
    heard: () => script.requests.at(-1).messages.map(({ content }) => textOf(content).replace(/^\[From.*\n/, "")),
    /** Of all runs, newest first. */
    statuses: async () => (await server.api("/v1/runs")).body.items.map(({ status }) => status),
  };
}

/** The text of each of a chat's messages. */
export const textsOf = ({ messages }) => messages.map(({ parts }) => parts.map(({ text = "" }) => text).join(""));
