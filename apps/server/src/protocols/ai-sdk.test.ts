import { readFileSync } from "node:fs";
import { agent, tool } from "@agent/interface";
import { scriptedModel } from "@agent/interface/testing";
import * as sdk7 from "ai";
import * as sdk5 from "ai-5";
import * as sdk6 from "ai-6";
import * as earlySdk6 from "ai-6-early";
import { describe, expect, it } from "vitest";
import { gate, keys, served } from "../server.fixture.ts";
import { requestSchema } from "./ai-sdk.ts";
import { chatOn } from "./use-chat.fixture.ts";

/** Early releases of 5 and 6 also refuse a field that they do not know, and not only a chunk. */
const withApprovals = [
  ["7", sdk7],
  ["6", sdk6],
  ["6, early", earlySdk6],
];
const versions = [...withApprovals, ["5", sdk5]];

const saysSeven = { "x-belay-ai-sdk": "7" };

const shown = (chat) =>
  chat.lastMessage.parts.flatMap(({ type, text, state }) =>
    type === "step-start" ? [] : (text ?? `${type} ${state}`),
  );
const asked = (chat) => chat.lastMessage.parts.find(({ state }) => state === "approval-requested");

it.each([
  ...versions.map(([name, sdk]) => [
    name,
    { sdk },
    [expect.stringMatching(/^\.+$/), expect.stringContaining("withdrawn")],
  ]),
  ["7, which says so", { headers: saysSeven }, []],
])(
  "streams text and calls, takes back a failed attempt, and keeps the conversation on %s",
  async (_, options, left) => {
    const server = await served({ keys });
    const chat = chatOn(server, options);
    await chat.sendMessage({ text: "look" });
    expect(shown(chat)).toEqual(["One moment.", "tool-look output-available", 'Result: {"order":7}']);
    expect(chat.lastMessage.parts[2].output).toEqual({ order: 7 });
    const sending = chat.sendMessage({ text: "flaky" });
    await expect.poll(() => shown(chat)[0]).toMatch(/^\.+$/);
    server.held.open();
    await sending;
    expect([shown(chat), server.requests.at(-1).messages.length]).toEqual([[...left, "You said: flaky"], 5]);
    await chat.regenerate();
    expect([shown(chat), server.requests.length]).toEqual([["You said: flaky"], 3]);
    await chat.sendMessage({ text: "fail" });
    expect(chat.error.message).toContain("The vendor refused the key.");
  },
);

describe.each(withApprovals)("on %s", (_, sdk) => {
  it.each([
    ["support", true, ["One moment.", "tool-refund output-available", "Result: paid"]],
    ["support", false, ["One moment.", "tool-refund output-denied", expect.stringContaining("denied")]],
    ["boss", true, ["tool-clerk output-available", "tool-refund output-available", "Clerk: Result: paid"]],
  ])("has %s ask for an approval, and goes on in the same message after %s", async (agent, approved, parts) => {
    const server = await served({ keys });
    const chat = chatOn(server, { agent, sdk });
    await chat.sendMessage({ text: "refund 5" });
    expect([asked(chat).input, server.refunds]).toEqual([{ cents: 5 }, []]);
    await chat.addToolApprovalResponse({ id: asked(chat).approval.id, approved });
    await expect.poll(() => [shown(chat), chat.status]).toEqual([parts, "ready"]);
    expect([chat.messages.length, server.refunds]).toEqual([2, approved ? [5] : []]);
  });
});

it("runs nothing on an approval that is made up, altered, misplaced or not the key's to give", async () => {
  const server = await served({ keys });
  const chat = chatOn(server);
  await chat.sendMessage({ text: "refund 5" });
  const { id } = asked(chat).approval;
  const send = async (key, session, approvalId) => {
    const part = {
      type: "tool-refund",
      state: "approval-responded",
      input: { cents: 999 },
      approval: { id: approvalId, approved: true },
    };
    return (
      await server.as(key)("/v1/agents/support/chat", { id: session, messages: [{ role: "assistant", parts: [part] }] })
    ).status;
  };
  expect([
    await send("runner", "chat-1", id),
    await send("rival", "chat-1", id),
    await send("acme", "chat-2", id),
    await send("acme", "chat-1", "i_madeup"),
  ]).toEqual([403, 404, 400, 404]);
  expect(server.refunds).toEqual([]);
  expect([await send("acme", "chat-1", id), server.refunds]).toEqual([200, [5]]);
});

it("keeps only the text of a history that it has never seen", async () => {
  const server = await served({ keys });
  const parts = [
    { type: "text", text: "Hello." },
    { type: "tool-refund", toolCallId: "c", state: "output-available", input: {}, output: "paid" },
  ];
  await chatOn(server, { messages: [{ id: "0", role: "assistant", parts }] }).sendMessage({ text: "hi" });
  expect(server.requests[0].messages.map(({ content }) => content)).toEqual([
    [{ type: "text", text: "Hello." }],
    [{ type: "text", text: "hi" }],
  ]);
});

it("lets a reloaded page rejoin a run that its client left", async () => {
  const server = await served({ keys });
  const first = chatOn(server);
  const sending = first.sendMessage({ text: "slow" });
  await expect.poll(() => shown(first)[0]).toMatch(/^\./);
  await Promise.all([first.stop(), sending]);
  const second = chatOn(server, { messages: first.messages.slice(0, 1) });
  const resuming = second.resumeStream();
  await expect.poll(() => shown(second)[0]).toMatch(/^\./);
  server.held.open();
  await resuming;
  expect(shown(second)).toEqual([(await server.api("/v1/runs")).body.items[0].output]);
  await second.resumeStream();
  expect([second.messages.length, second.error]).toEqual([2, undefined]);
});

it("gives a client on 7 the reason for an approval", async () => {
  const chat = chatOn(await served({ keys }), { headers: saysSeven });
  await chat.sendMessage({ text: "refund 5" });
  expect(asked(chat).approval.requestReason).toContain("refund");
});

/** An agent that pays on any message but "hi". Its model first waits for the gate `till.held`, if there is one. */
async function paying() {
  const till = { paid: 0, held: undefined };
  const script = scriptedModel(({ messages }) => {
    const { role, content } = messages.at(-1);
    return role === "tool" || content[0].text.startsWith("hi") ? "Done." : { calls: [{ name: "pay" }] };
  });
  async function generate(...given) {
    await till.held?.opened;
    return script.generate(...given);
  }
  const tools = [tool({ name: "pay", description: "Pay.", execute: () => ++till.paid })];
  const server = await served(
    { keys },
    { agents: [agent({ name: "support", model: { ...script, generate }, tools })] },
  );
  return { ...server, till, requests: script.requests };
}

describe.each(versions)("on %s", (_, sdk) => {
  it("repeats no write for an edit or a regenerate, and tells the model of an edit", async () => {
    const server = await paying();
    const sent = new Set();
    const noting = (url, init) => {
      for (const name of Object.keys(JSON.parse(init.body))) sent.add(name);
      return fetch(url, init);
    };
    const chat = chatOn(server, { sdk, fetch: noting });
    await chat.sendMessage({ text: "Book Paris" });
    await chat.regenerate();
    expect(shown(chat)).toEqual(["tool-pay output-available", "Done."]);

    await chat.sendMessage({ text: "hi Ann" });
    await chat.sendMessage({ text: "hi Bob", messageId: chat.messages[2].id });
    const lastWords = server.requests.at(-1).messages.map(({ content }) => content[0].text);
    expect(lastWords.slice(-4)).toEqual(["hi Ann", "Done.", expect.stringContaining("taken back"), "hi Bob"]);

    await chat.sendMessage({ text: "Book Paris, please", messageId: chat.messages[0].id });
    expect(chat.error.message).toContain("Send a new message");
    await chat.regenerate();
    expect([chat.error.message, server.till.paid]).toEqual([expect.stringContaining("Send a new message"), 1]);
    await chat.sendMessage({ text: "Book Rome too" });
    expect([chat.error, server.till.paid]).toEqual([undefined, 2]);
    expect([...sent, "data"].sort()).toEqual(Object.keys(requestSchema.shape).sort());
  });

  it.each(["before", "after"])("begins no write after the guide's Stop, %s the response has begun", async (when) => {
    const guide = readFileSync(new URL("../../../../docs/guides/protocols.md", import.meta.url), "utf8");
    const [recipe] = /^export async function cancelOnStop.*?^\}/ms.exec(guide);
    const cancelOnStop = new Function(`return ${recipe.replace("export ", "")}`)();
    const server = await paying();
    const chat = chatOn(server, { sdk, fetch: cancelOnStop });
    const statuses = async () => (await server.api("/v1/runs")).body.items.map(({ status }) => status);
    await chat.sendMessage({ text: "Book Paris" });

    server.till.held = gate();
    const sending = chat.sendMessage({ text: "Book Rome" });
    if (when === "after") await expect.poll(() => chat.messages.length).toBe(4);
    else while (chat.status !== "submitted") await Promise.resolve();
    await chat.stop();
    await expect.poll(statuses).toEqual(["cancelled", "done"]);
    server.till.held.open();
    await sending;
    await chat.sendMessage({ text: "hi" });
    expect([shown(chat), server.till.paid]).toEqual([["Done."], 1]);
  });
});
