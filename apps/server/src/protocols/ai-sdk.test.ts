import * as sdk7 from "ai";
import * as sdk5 from "ai-5";
import * as sdk6 from "ai-6";
import * as earlySdk6 from "ai-6-early";
import { describe, expect, it } from "vitest";
import { keys, served } from "../server.fixture.ts";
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
    expect([shown(chat), server.requests.length]).toEqual([["You said: flaky"], 4]);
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
