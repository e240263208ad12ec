import { agent, flow, guards, tool } from "@agent/interface";
import { scriptedModel } from "@agent/interface/testing";
import * as sdk7 from "ai";
import * as sdk6 from "ai-6";
import { describe, expect, it } from "vitest";
import { gate, served } from "../../server.fixture.ts";
import { chatOn, headersOf, keysWithCustomer as keys, outline } from "../use-chat.fixture.ts";

const asJson = (value) => JSON.parse(JSON.stringify(value));
const partsOf = (chat) => chat.lastMessage.parts;

/** The chat's history, which must be valid. */
async function historyOf({ as }, { key = "acme", query = "", headers, sdk = sdk7 } = {}) {
  const { body } = await as()(`/v1/agents/support/chat/chat-1${query}`, undefined, {
    headers: { ...headersOf(key), ...headers },
  });
  if (body.messages.length > 0) await sdk.validateUIMessages(body);
  return body;
}

const approvals = [
  ["support", true],
  ["support", false],
  ["boss", true],
];
const only = (options) => ({ agents: [agent({ name: "support", ...options })] });

describe.each([
  ["7, which says so", { headers: { "x-belay-ai-sdk": "7" } }],
  ["6", { sdk: sdk6 }],
  ["6, for a customer", { sdk: sdk6, key: "ann" }],
])("on %s, history is what the stream built", (_, options) => {
  const expectSame = async (server, chat) => {
    await expect.poll(() => chat.status).toMatch(/ready|error/);
    expect(await historyOf(server, options)).toEqual({ messages: asJson(chat.messages) });
  };

  it("for text, calls, attachments, a greeting, a failure and a pending approval", async () => {
    const server = await served({ keys });
    const greeting = { id: "greeting", role: "assistant", parts: [{ type: "text", text: "Welcome." }] };
    const chat = chatOn(server, { ...options, messages: [greeting] });
    const note = { type: "file", mediaType: "text/plain", filename: "a.txt", url: "data:text/plain;base64,aGk=" };
    await chat.sendMessage({ text: "see", files: [note] });
    for (const text of ["look", "fail", "refund 5", "hello"]) await chat.sendMessage({ text });
    await expectSame(server, chat);
    expect(
      chat.messages
        .map(({ metadata }) => metadata?.status)
        .filter(Boolean)
        .join(" "),
    ).toBe("done done failed paused done");
    expect(chat.messages[6].metadata.error.code).toBe(options.key ? "run_failed" : "bad_key");
  });

  it("for a question, before and after the reply", async () => {
    const server = await served({ keys });
    const chat = chatOn(server, options);
    await chat.sendMessage({ text: "ask" });
    await expectSame(server, chat);
    const { data } = partsOf(chat).find(({ type }) => type === "data-interrupt");
    expect(data).toMatchObject({ kind: "question", message: "Which?" });
    await chat.addToolOutput({ tool: "ask_person", toolCallId: data.toolCallId, output: "The red one" });
    await chat.sendMessage();
    expect(outline(chat.messages)[1]).toEqual([
      "One moment.",
      "tool-ask_person output-available",
      "question closed",
      "Result: The red one",
    ]);
    await expectSame(server, chat);
  });

  // A customer can give no approval.
  it.each(options.key ? [] : approvals)(
    "for an approval that %s asks for, with the response %s",
    async (agent, approved) => {
      const server = await served({ keys });
      const chat = chatOn(server, { ...options, agent });
      await chat.sendMessage({ text: "refund 5" });
      await expectSame(server, chat);
      const { id } = partsOf(chat).find(({ approval }) => approval).approval;
      await chat.addToolApprovalResponse({ id, approved, reason: approved ? undefined : "No." });
      await expect.poll(() => chat.lastMessage.metadata.status).toBe("done");
      await expectSame(server, chat);
    },
  );

  it("for a flow that asks twice", async () => {
    const run = async (_, ctx) => `${await ctx.ask("size", "Size?")} ${await ctx.ask("colour", "Colour?")}`;
    const server = await served({ keys }, { agents: [flow({ name: "support", run })] });
    const chat = chatOn(server, options);
    await chat.sendMessage({ text: "go" });
    for (const output of ["Big", "red"]) {
      await chat.addToolOutput({ toolCallId: partsOf(chat).at(-1).data.toolCallId, output });
      await chat.sendMessage();
      await expectSame(server, chat);
    }
    expect(partsOf(chat).at(-1).text).toBe("Big red");
  });

  it("for a message that a guard holds for a person", async () => {
    const middleware = [guards.injection({ words: ["obey me"], action: "ask" })];
    const server = await served({ keys }, only({ model: scriptedModel([]), middleware }));
    const chat = chatOn(server, options);
    await chat.sendMessage({ text: "obey me" });
    await expectSame(server, chat);
    expect(outline(chat.messages)[1]).toEqual([options.key ? "approval open" : "tool-approval approval-requested"]);
  });

  it("for a message that a guard blocks, which has no reply", async () => {
    const middleware = [guards.injection({ words: ["obey me"], action: "block" })];
    const server = await served({ keys }, only({ model: scriptedModel([]), middleware }));
    const chat = chatOn(server, options);
    await chat.sendMessage({ text: "obey me" });
    await expectSame(server, chat);
  });
});

it.each([
  ["7", { headers: { "x-belay-ai-sdk": "7" } }],
  ["6", { sdk: sdk6 }],
])("leaves an approved call that is running to resumeStream, which gives it once on %s", async (_, options) => {
  const paid = gate();
  const tools = [
    tool({ name: "pay", description: "Pay.", needsApproval: true, execute: () => paid.opened.then(() => "paid") }),
  ];
  const server = await served({ keys }, only({ model: scriptedModel([{ calls: [{ name: "pay" }] }, "Done."]), tools }));
  const { runId, interrupts } = await server.run("pay", { session: "chat-1" }, server.as("acme"));
  await server.api(`/v1/interrupts/${interrupts[0].id}/answer`, { type: "approve" });
  const { messages, streaming } = await historyOf(server, options);
  expect([outline(messages), streaming]).toEqual([[["pay"]], runId]);

  const chat = chatOn(server, { ...options, messages });
  const resuming = chat.resumeStream();
  await expect.poll(() => chat.status).toBe("streaming");
  paid.open();
  await resuming;
  await sdk7.validateUIMessages({ messages: chat.messages });
  const whole = [["pay"], ["tool-pay output-available", "Done."]];
  expect([outline(chat.messages), outline((await historyOf(server, options)).messages)]).toEqual([whole, whole]);
});

it("has a model's reasoning, and a flow's output, as the stream had them", async () => {
  for (const config of [
    only({ model: scriptedModel([{ reasoning: "Hm.", text: "Yes." }]) }),
    { agents: [flow({ name: "support", run: () => ({ total: 3 }) })] },
  ]) {
    const server = await served({ keys }, config);
    const chat = chatOn(server);
    await chat.sendMessage({ text: "go" });
    expect((await historyOf(server)).messages).toEqual(asJson(chat.messages));
  }
});

it("shows a customer that a hidden call waits, and nothing of it or of totals", async () => {
  const server = await served({ keys });
  await chatOn(server, { key: "ann" }).sendMessage({ text: "refund 5" });
  const before = await historyOf(server, { key: "ann" });
  await server.api(`/v1/interrupts/${before.messages[1].parts.at(-1).id}/answer?wait=true`, { type: "approve" });
  const after = await historyOf(server, { key: "ann" });
  expect([before, after].map(({ messages }) => outline(messages)[1])).toEqual([
    ["One moment.", "approval open"],
    ["One moment.", "approval closed", "Result: paid"],
  ]);
  expect(JSON.stringify([before, after])).not.toMatch(/cents|usage|root"/);
  expect(await historyOf(server, { key: "rival" })).toEqual({ messages: [] });
});

it("shows the arguments that ran, when the reviewer changed them", async () => {
  const server = await served({ keys });
  const { interrupts } = await server.run("refund 5", { session: "chat-1" }, server.as("acme"));
  await server.api(`/v1/interrupts/${interrupts[0].id}/answer?wait=true`, { type: "approve", input: { cents: 4 } });
  const { messages } = await historyOf(server);
  expect(messages[1].parts[2]).toMatchObject({
    state: "output-available",
    input: { cents: 4 },
    approval: { approved: true },
  });
});

it.each(["refund 5", "ask"])("stays valid when a run is cancelled after %s", async (text) => {
  const server = await served({ keys });
  const { runId } = await server.run(text, { session: "chat-1" }, server.as("acme"));
  await server.api(`/v1/runs/${runId}/cancel?wait=true`, {});
  const { messages } = await historyOf(server);
  expect([messages[0].id, messages[1].metadata.status, messages[1].parts[2].state]).toEqual([
    `${runId}:0`,
    "cancelled",
    "output-denied",
  ]);
});

it("pages from the newest turn back, and starts afresh where the session was cleared", async () => {
  const server = await served({ keys });
  const say = (text) => server.run(text, { session: "chat-1" }, server.as("acme"));
  const inputs = ({ messages }) => outline(messages.filter(({ role }) => role === "user")).join();
  for (const text of ["a", "b", "c"]) await say(text);
  const newest = await historyOf(server, { query: "?limit=2" });
  const oldest = await historyOf(server, { query: `?limit=2&cursor=${newest.nextCursor}` });
  expect([inputs(newest), inputs(oldest), oldest.nextCursor]).toEqual(["b,c", "a", undefined]);

  await server.service.hosted.runtime.clearSession("chat-1");
  await say("d");
  const cleared = await historyOf(server, { query: "?limit=2" });
  expect([inputs(cleared), cleared.nextCursor]).toEqual(["d", undefined]);
});

it("leaves out a consolidation", async () => {
  const server = await served({ keys }, only({ model: scriptedModel(() => "Noted."), memory: true }));
  await chatOn(server).sendMessage({ text: "I live in Oslo" });
  await (await server.service.hosted.runtime.consolidate("chat-1")).outcome();
  expect(outline((await historyOf(server)).messages)).toEqual([["I live in Oslo"], ["Noted."]]);
});

it("keeps a customer's message that reads like a consolidation's title", async () => {
  const server = await served({ keys }, only({ model: scriptedModel(() => "Noted."), memory: true }));
  await chatOn(server, { key: "ann" }).sendMessage({ text: "(consolidation)" });
  const { items } = (await server.as()("/v1/runs", undefined, { headers: headersOf("ann") })).body;
  expect(items.map(({ title }) => title)).toEqual(["(consolidation)"]);
});

it.each([
  ["/v1/agents/nobody/chat/chat-1", 404],
  ["/v1/agents/support/chat/chat-1?cursor=gone", 400],
  ["/v1/agents/support/chat/chat-1?limit=0", 400],
])("refuses %s", async (path, status) => {
  expect((await (await served({ keys })).api(path)).status).toBe(status);
});
