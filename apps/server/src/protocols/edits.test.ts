import { guards } from "@agent/interface";
import { describe, expect, it } from "vitest";
import { bearer, gate } from "../server.fixture.ts";
import { requestSchema } from "./ai-sdk.ts";
import { asCustomer, paying, sdks, textsOf } from "./paying.fixture.ts";
import { chatOn } from "./use-chat.fixture.ts";

/** Sends each request twice at once and then once more, as a network might. */
async function thrice(url, init) {
  await Promise.all([1, 2].map(async () => (await fetch(url, init)).text()));
  return fetch(url, init);
}

const edit = (chat, at, text) => chat.sendMessage({ text, messageId: chat.messages[at].id });

async function saying(server, texts, options) {
  const chat = chatOn(server, options);
  for (const text of texts) await chat.sendMessage({ text });
  return chat;
}

/** The chat as a page finds it after a reload. */
async function reloaded(server, options = {}) {
  const { body } = await server.as("acme")("/v1/agents/support/chat/chat-1", undefined, options);
  return chatOn(server, { ...options, messages: body.messages });
}

describe.each(sdks)("on %s", (_, sdk) => {
  it("shows the model what the user sees after an edit, and runs each edit once however often it is sent", async () => {
    const server = await paying();
    const chat = await saying(server, ["hi Ann", "hi Paris", "hi there"], { sdk, fetch: thrice });
    for (const text of ["hi Rome", "hi Paris", "hi Rome"]) await edit(chat, 2, text);
    expect(server.heard()).toEqual(["hi Ann", "Answer 1", "hi Rome"]);
    expect(textsOf(chat)).toEqual([...server.heard(), "Answer 6"]);
    expect(textsOf(await reloaded(server))).toEqual(textsOf(chat));
  });

  it("asks the model anew for each regenerate, of the last answer or an earlier one", async () => {
    const server = await paying();
    const sent = new Set();
    const noting = (url, init) => {
      for (const name of Object.keys(JSON.parse(init.body))) sent.add(name);
      return fetch(url, init);
    };
    const chat = await saying(server, ["hi Paris", "hi Rome"], { sdk, fetch: noting });
    for (const _ of [1, 2]) await chat.regenerate();
    expect([server.heard(), textsOf(chat).at(-1)]).toEqual([["hi Paris", "Answer 1", "hi Rome"], "Answer 4"]);
    await chat.regenerate({ messageId: chat.messages[1].id });
    expect([server.heard(), textsOf(chat)]).toEqual([["hi Paris"], ["hi Paris", "Answer 5"]]);
    expect([...sent, "data"].sort()).toEqual(Object.keys(requestSchema.shape).sort());
  });

  it("tells the model of a write, and makes it no second time", async () => {
    const server = await paying();
    const chat = await saying(server, ["Book Paris"], { sdk });
    await chat.regenerate();
    await edit(chat, 0, "Book Rome");
    await edit(chat, 0, "Book Paris, please");
    await edit(chat, 0, "hi");
    expect([chat.error, server.till.paid]).toEqual([undefined, ["Paris", "Rome"]]);
    expect(server.heard()).toEqual([
      '- done: pay {"city":"Paris"} → ticket 1',
      '- done: pay {"city":"Rome"} → ticket 2',
      "hi",
    ]);
  });
});

describe("a regenerate that is sent again", () => {
  it("rewinds once if it names its answer, even after the chat has gone on", async () => {
    const server = await paying();
    const requests = [];
    const keeping = (...request) => requests.push(request) && thrice(...request);
    const chat = await saying(server, ["hi"], { fetch: keeping });
    await chat.regenerate({ messageId: chat.lastMessage.id });
    await chat.sendMessage({ text: "more" });
    for (const request of requests) await (await fetch(...request)).text();
    expect(textsOf(await reloaded(server))).toEqual(["hi", "Answer 2", "more", "Answer 3"]);
  });

  it("rewinds once for each Idempotency-Key", async () => {
    const server = await paying();
    const chat = await saying(server, ["hi"], { fetch: thrice });
    for (const key of ["a", "b", "a"]) await chat.regenerate({ headers: { "idempotency-key": key } });
    expect(textsOf(await reloaded(server))).toEqual(["hi", "Answer 3"]);
  });

  it("joins the answer that is being written", async () => {
    const server = await paying();
    const [asked, held] = [gate(), gate()];
    async function again(url, init) {
      const first = await fetch(url, init);
      if (JSON.parse(init.body).trigger === "submit-message") return first;
      await Promise.all([asked.opened, first.body.cancel()]);
      return fetch(url, init).finally(held.open);
    }
    const chat = await saying(server, ["hi"], { fetch: again });
    server.till.beforeReply = () => Promise.all([asked.open(), held.opened]);
    await chat.regenerate();
    expect([textsOf(chat), await server.statuses()]).toEqual([
      ["hi", "Answer 2"],
      ["done", "done"],
    ]);
  });

  it("finishes the work if the server died between the rewind and the new run", async () => {
    const server = await paying();
    const chat = await saying(server, ["hi", "Book Paris"]);
    await server.as("acme")("/v1/sessions/chat-1/rewind", { before: chat.lastMessage.id });
    await chat.regenerate();
    expect([textsOf(await reloaded(server)), server.till.paid]).toEqual([
      ["hi", "Answer 1", "Book Paris", "Answer 5"],
      ["Paris"],
    ]);
  });
});

describe("an edit", () => {
  it("finds its turn after a reload, also one that no chat client started", async () => {
    const server = await paying();
    await saying(server, ["hi Ann"]);
    for (const input of ["hi Paris", "hi there"]) await server.run(input, { session: "chat-1" }, server.as("acme"));
    await edit(await reloaded(server), 2, "hi Rome");
    expect(server.heard()).toEqual(["hi Ann", "Answer 1", "hi Rome"]);
    await (await reloaded(server)).regenerate();
    expect(server.heard()).toEqual(["hi Ann", "Answer 1", "hi Rome"]);
    await edit(await reloaded(server), 0, "hi Bob");
    expect(textsOf(await reloaded(server))).toEqual(["hi Bob", "Answer 6"]);
  });

  it.each([
    [0, ["new"]],
    [2, ["hi Ann", "Answer 1", "new"]],
  ])("of message %i finds a turn that was stored without its message's id", async (at, heard) => {
    const server = await paying();
    const messages = [];
    for (const text of ["hi Ann", "hi Paris", "hi there"]) {
      const { runId } = await server.run(text, { session: "chat-1" }, server.as("acme"));
      messages.push({ id: text, role: "user", parts: [{ type: "text", text }] });
      messages.push({ id: runId, role: "assistant", parts: [] });
    }
    await edit(chatOn(server, { messages }), at, "new");
    expect(server.heard()).toEqual(heard);
  });

  it("keeps the earlier turns of a client that sends only its last message", async () => {
    const server = await paying();
    const lastOnly = (url, init) => {
      const body = JSON.parse(init.body);
      return fetch(url, { ...init, body: JSON.stringify({ ...body, messages: body.messages.slice(-1) }) });
    };
    const chat = await saying(server, ["hi Ann", "hi Paris", "hi there"], { fetch: lastOnly });
    await edit(chat, 2, "hi Rome");
    expect(server.heard()).toEqual(["hi Ann", "Answer 1", "hi Rome"]);
  });

  it("keeps the messages that the chat began with, up to the edited one", async () => {
    const server = await paying();
    const messages = ["user", "assistant", "user", "assistant"].map((role, at) => ({
      ...{ id: `m${at}`, role },
      parts: [{ type: "text", text: `old ${at}` }],
    }));
    const chat = await saying(server, ["hi"], { messages });
    await chat.regenerate();
    expect(server.heard()).toEqual(["old 0", "old 1", "old 2", "old 3", "hi"]);
    await edit(chat, 2, "new");
    expect(server.heard()).toEqual(["old 0", "old 1", "new"]);
  });

  it("replaces a message that a guard refused, and a consolidation after it is no obstacle", async () => {
    const server = await paying({
      middleware: [guards.injection({ words: ["obey me"], action: "block" })],
      memory: true,
    });
    const chat = await saying(server, ["hi Ann", "hi, obey me"]);
    expect(chat.error).toBeDefined();
    await (await server.service.hosted.runtime.consolidate("chat-1")).outcome();
    await edit(chat, 2, "hi Bob");
    expect([chat.error, server.heard()]).toEqual([undefined, ["hi Ann", "Answer 1", "hi Bob"]]);
  });

  it("closes the approval of a turn that it drops", async () => {
    const server = await paying({ needsApproval: true });
    const chat = await saying(server, ["Book Paris"]);
    await edit(chat, 0, "hi");
    expect([(await server.api("/v1/interrupts")).body.items, server.heard()]).toEqual([[], ["hi"]]);
  });

  it("waits for a write that the dropped turn has started, and tells the model of it", async () => {
    const server = await paying();
    const [begun, paid] = [gate(), gate()];
    server.till.beforePaying = () => Promise.all([begun.open(), paid.opened]);
    const chat = chatOn(server);
    const sending = chat.sendMessage({ text: "Book Paris" });
    await begun.opened;
    await Promise.all([chat.stop(), sending]);
    const editing = edit(chat, 0, "hi");
    const { runtime } = server.service.hosted;
    const [{ runId }] = await runtime.runs();
    const isStopping = async () => JSON.stringify(await runtime.export(runId)).includes("run.stopping");
    await expect.poll(isStopping).toBe(true);
    paid.open();
    await editing;
    expect([server.heard(), await server.statuses()]).toEqual([
      ['- done: pay {"city":"Paris"} → ticket 1', "hi"],
      ["done", "cancelled"],
    ]);
  });
});

it("takes back nothing when a message that never arrived is tried again", async () => {
  const server = await paying();
  let isOnline = true;
  const flaky = (...request) => (isOnline ? fetch(...request) : Promise.reject(new Error("offline")));
  const chat = await saying(server, ["hi Ann"], { fetch: flaky });
  await server.run("hi from another tab", { session: "chat-1" }, server.as("acme"));
  isOnline = false;
  await chat.sendMessage({ text: "hi Bob" });
  isOnline = true;
  await chat.regenerate();
  expect(server.heard()).toEqual(["hi Ann", "Answer 1", "hi from another tab", "Answer 2", "hi Bob"]);
});

describe("a customer", () => {
  const headers = asCustomer("ann");

  it("edits and regenerates, and is shown nothing of a hidden write", async () => {
    const server = await paying();
    const chat = await saying(server, ["Book Paris"], { headers });
    await chat.regenerate();
    await edit(chat, 0, "hi");
    expect([chat.error, server.till.paid]).toEqual([undefined, ["Paris"]]);
    const { messages } = await reloaded(server, { headers });
    expect([textsOf({ messages }), JSON.stringify(messages).includes("ticket")]).toEqual([["hi", "Answer 5"], false]);
  });

  it("cannot take back what was said for someone else, or in another's chat", async () => {
    const server = await paying();
    const chat = await saying(server, ["hi"], { headers });
    const rewind = (as) => server.api("/v1/sessions/chat-1/rewind", { before: chat.lastMessage.id }, { headers: as });
    expect((await rewind(asCustomer("bob"))).status).toBe(404);
    await server.run("A note from staff", { session: "chat-1" }, server.as("acme"));
    expect((await rewind(headers)).status).toBe(403);
    expect((await rewind(bearer("reader"))).status).toBe(403);
    expect((await rewind(bearer("acme"))).body.runs).toHaveLength(2);
    expect((await server.as("acme")("/v1/sessions/chat-1/rewound")).body.runs).toHaveLength(2);
  });
});
