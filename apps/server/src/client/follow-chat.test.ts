import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as sdk7 from "ai";
import * as sdk5 from "ai-5";
import * as sdk6 from "ai-6";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { listen } from "../listen.ts";
import { chatOn, headersOf, keysWithCustomer as keys, outline } from "../protocols/use-chat.fixture.ts";
import { served } from "../server.fixture.ts";
import { followChat } from "./follow-chat.ts";
import { readChanges } from "./read-changes.ts";

const patient = { timeout: 15_000 };

/** A customer's tab. `shows` waits until it is idle and has these messages. */
function tabOn(server, { key = "ann", onError = () => {}, ...options } = {}) {
  const chat = chatOn(server, { key, ...options });
  const close = followChat(chat, { server: server.url, agent: "support", headers: () => headersOf(key), onError });
  onTestFinished(close);
  const shows = (messages) =>
    expect.poll(() => [outline(chat.messages), chat.status], patient).toEqual([messages, "ready"]);
  return { chat, close, shows };
}

async function approve({ api }) {
  const [{ id }] = (await api("/v1/interrupts")).body.items;
  await api(`/v1/interrupts/${id}/answer?wait=true`, { type: "approve" });
}

const paid = [["refund 5"], ["One moment.", "approval closed", expect.stringMatching(/paid$/)]];

describe.each([
  ["7", sdk7],
  ["6", sdk6],
  ["5", sdk5],
])("on %s", (_, sdk) => {
  it("shows a reply once and whole after a reload in its middle", async () => {
    const server = await served({ keys });
    const first = tabOn(server, { sdk });
    await first.chat.sendMessage({ text: "look" });
    const sending = first.chat.sendMessage({ text: "slow" });
    await expect.poll(() => outline(first.chat.messages)[3]?.[0], patient).toMatch(/^\./);
    await Promise.all([first.close(), first.chat.stop(), sending]);

    const { chat, shows } = tabOn(server, { sdk });
    await expect.poll(() => outline(chat.messages)[3]?.[0], patient).toMatch(/^\.+$/);
    server.held.open();
    await expect.poll(() => chat.lastMessage.metadata.status, patient).toBe("done");
    const { output } = (await server.api("/v1/runs")).body.items[0];
    await shows([["look"], ["One moment.", 'Result: {"order":7}'], ["slow"], [output]]);
    expect(chat.messages.map(({ id }) => id)).toEqual(first.chat.messages.map(({ id }) => id));
  });

  it("shows an approval's result in its own message in every tab, though the customer has chatted on", async () => {
    const server = await served({ keys });
    const tabs = [tabOn(server, { sdk }), tabOn(server, { sdk })];
    for (const text of ["refund 5", "hello"]) await tabs[0].chat.sendMessage({ text });
    await approve(server);
    for (const { shows } of tabs) await shows([...paid, ["hello"], ["You said: hello"]]);
    expect(server.refunds).toEqual([5]);
  });
});

it("shows an approval's result, and a reply that was cut off, after a restart", async () => {
  const folder = mkdtempSync(join(tmpdir(), "belay-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const store = `sqlite:${join(folder, "store.db")}`;
  const server = await served({ keys }, { store });
  const { chat, shows } = tabOn(server);
  await chat.sendMessage({ text: "refund 5" });
  const sending = chat.sendMessage({ text: "slow" });
  await expect.poll(() => outline(chat.messages)[3]?.[0], patient).toMatch(/^\./);
  await Promise.all([server.close(), sending]);
  expect(chat.status).toBe("error");

  server.held.open();
  const { hostname: host, port } = new URL(server.url);
  const next = await listen(
    { agents: server.agents, store, server: { keys, drainMs: 0 } },
    { host, port: Number(port) },
  );
  onTestFinished(next.close);
  await shows([["refund 5"], ["One moment.", "approval open"], ["slow"], ["... done"]]);
  await approve(server);
  await shows([...paid, ["slow"], ["... done"]]);
  expect(server.refunds).toEqual([5]);
});

it("shows what follows a reply to a question that is sent through the HTTP API", async () => {
  const server = await served({ keys });
  const { chat, shows } = tabOn(server);
  await chat.sendMessage({ text: "ask" });
  const { id } = chat.lastMessage.parts.at(-1).data;
  await server.as()(`/v1/interrupts/${id}/answer`, { type: "reply", value: "Red" }, { headers: headersOf("ann") });
  await shows([["ask"], ["One moment.", "tool-ask_person output-available", "question closed", "Result: Red"]]);
});

it("keeps the page's greeting until there is a session, and empties the chat when that is deleted", async () => {
  const server = await served({ keys });
  const read = vi.spyOn(server.service, "reserveStream");
  const greeting = { id: "greeting", role: "assistant", parts: [{ type: "text", text: "Welcome." }] };
  const { chat, shows } = tabOn(server, { messages: [greeting] });
  await expect.poll(() => read.mock.calls.length).toBe(1);
  await chat.sendMessage({ text: "refund 5" });
  await approve(server);
  await shows([["Welcome."], ...paid]);
  await server.api("/v1/sessions/chat-1", undefined, { method: "DELETE" });
  await shows([]);
});

it("keeps the text that Stop cut short", async () => {
  const server = await served({ keys });
  const { chat, shows } = tabOn(server);
  const sending = chat.sendMessage({ text: "slow" });
  await expect.poll(() => outline(chat.messages)[1]?.[0], patient).toMatch(/^\./);
  await Promise.all([chat.stop(), sending]);
  const stopped = outline(chat.messages);
  await server.api(`/v1/runs/${chat.lastMessage.id}/cancel`, {});
  await expect.poll(() => chat.lastMessage.metadata.status, patient).toBe("cancelled");
  await shows(stopped);
});

it("drops the turns that another tab has edited away", async () => {
  const server = await served({ keys });
  const tabs = [tabOn(server), tabOn(server)];
  for (const text of ["one", "two", "three"]) await tabs[0].chat.sendMessage({ text });
  await tabs[1].shows(outline(tabs[0].chat.messages));
  await tabs[1].chat.sendMessage({ text: "deux", messageId: tabs[1].chat.messages[2].id });
  for (const { shows } of tabs) await shows([["one"], ["You said: one"], ["deux"], ["You said: deux"]]);
});

it("keeps a message that could not be sent, with its error", async () => {
  const server = await served({ keys });
  const send = vi.fn(fetch);
  const { chat, shows } = tabOn(server, { fetch: send });
  await chat.sendMessage({ text: "refund 5" });
  send.mockRejectedValueOnce(new TypeError("fetch failed"));
  await chat.sendMessage({ text: "hello" });
  await approve(server);
  await expect.poll(() => [outline(chat.messages), chat.status], patient).toEqual([[...paid, ["hello"]], "error"]);
  await chat.regenerate();
  await shows([...paid, ["hello"], ["You said: hello"]]);
});

it("reports a refusal, and refuses what it could only ignore", async () => {
  const server = await served({ keys });
  const onError = vi.fn();
  const { chat } = tabOn(server, { key: "runner", onError });
  await expect.poll(() => onError.mock.lastCall?.[0].message).toContain("got 403");
  const options = { server: server.url, agent: "support" };
  expect(() => followChat({ id: "a", messages: [], status: "ready" }, options)).toThrow("not what useChat returns");
  expect(() => followChat(chat, { ...options, header: {} })).toThrow("headers");
});

it("finds a change however its line is split, and leaves a stream that has fallen silent", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const text = ':\n\ndata: {"type":"text.delta"}\n\nid: 7\ndata: {"type":"run.finished"}\n\n';
  const body = new ReadableStream({
    start: (stream) => Buffer.from(text).forEach((byte) => void stream.enqueue(Uint8Array.of(byte))),
  });
  const onChange = vi.fn();
  const reading = readChanges({ body }, onChange);
  await vi.advanceTimersByTimeAsync(45_000);
  await vi.advanceTimersByTimeAsync(45_000);
  await reading;
  expect(onChange).toHaveBeenCalledOnce();
});
