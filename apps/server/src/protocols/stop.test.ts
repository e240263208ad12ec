import { readFileSync } from "node:fs";
import { BelayError } from "@agent/contracts";
import { describe, expect, it } from "vitest";
import { bearer, gate } from "../server.fixture.ts";
import { asCustomer, paying, sdks, textsOf } from "./paying.fixture.ts";
import { chatOn } from "./use-chat.fixture.ts";

/** A function that the guide gives. */
function fromGuide(name) {
  const guide = readFileSync(new URL("../../../../docs/guides/protocols.md", import.meta.url), "utf8");
  const [recipe] = new RegExp(`^export async function ${name}\\(.*?^\\}`, "ms").exec(guide);
  return new Function(`return ${recipe.replace("export ", "")}`)();
}

const apiOf = ({ url }) => `${url}/v1/agents/support/chat`;
const headers = asCustomer("ann");

/** Holds the server's model. `asked` opens when it is called. */
function holding({ till }) {
  const [asked, held] = [gate(), gate()];
  till.beforeReply = () => Promise.all([asked.open(), held.opened]);
  return { asked: asked.opened, release: held.open };
}

describe.each(sdks)("on %s", (_, sdk) => {
  it("begins no write after a customer's Stop, and answers again as often as it is stopped", async () => {
    const server = await paying();
    const chat = chatOn(server, { sdk, headers });
    for (const send of [() => chat.sendMessage({ text: "Book Paris" }), () => chat.regenerate()]) {
      const model = holding(server);
      const sending = send();
      await model.asked;
      await Promise.all([fromGuide("stopReply")(chat, apiOf(server), headers), sending]);
      model.release();
      await expect.poll(server.statuses).not.toContain("running");
    }
    expect([server.till.paid, chat.error]).toEqual([[], undefined]);
    await chat.regenerate();
    expect([server.till.paid, await server.statuses()]).toEqual([["Paris"], ["done", "cancelled", "cancelled"]]);
  });

  it.each(["before", "after"])("begins no write after cancelOnStop, %s the response has begun", async (when) => {
    const server = await paying();
    const chat = chatOn(server, { sdk, headers, fetch: fromGuide("cancelOnStop") });
    await chat.sendMessage({ text: "Book Paris" });

    const model = holding(server);
    const sending = chat.sendMessage({ text: "Book Rome" });
    if (when === "after") await expect.poll(() => chat.messages.length).toBe(4);
    else while (chat.status !== "submitted") await Promise.resolve();
    await chat.stop();
    await expect.poll(server.statuses).toEqual(["cancelled", "done"]);
    model.release();
    await sending;
    await chat.sendMessage({ text: "hi" });
    expect([chat.error, server.till.paid]).toEqual([undefined, ["Paris"]]);
  });
});

const stop = (server, messageId, as = headers) =>
  server.api("/v1/agents/support/chat/chat-1/stop", { messageId }, { headers: as });

it.each([
  ["its own", headers, []],
  ["nobody else's", asCustomer("bob"), ["Paris"]],
])("stops %s request that it has overtaken, once", async (_, stopper, paid) => {
  const server = await paying();
  let isFirst = true;
  async function slow(url, init) {
    if (isFirst) await stop(server, chat.lastMessage.id, stopper);
    isFirst = false;
    return fetch(url, init);
  }
  const chat = chatOn(server, { headers, fetch: slow });
  await chat.sendMessage({ text: "Book Paris" });
  expect([chat.error, server.till.paid]).toEqual([undefined, paid]);
  await chat.regenerate();
  expect([textsOf(chat)[0], server.till.paid]).toEqual(["Book Paris", ["Paris"]]);
});

it("stops a run whose id the client has yet to learn, and not the regenerate that follows", async () => {
  const server = await paying();
  const model = holding(server);
  const chat = chatOn(server, { headers });
  const sending = chat.sendMessage({ text: "Book Paris" });
  await model.asked;
  expect((await stop(server, chat.messages[0].id)).body.runs).toHaveLength(1);
  await sending;
  model.release();
  await chat.regenerate();
  expect(await server.statuses()).toEqual(["done", "cancelled"]);
});

it("stops an edit that is waiting for the write of the turn that it replaces", async () => {
  const server = await paying();
  const [begun, paid] = [gate(), gate()];
  server.till.beforePaying = () => Promise.all([begun.open(), paid.opened]);
  const chat = chatOn(server, { headers });
  const sending = chat.sendMessage({ text: "Book Paris" });
  await begun.opened;
  await Promise.all([chat.stop(), sending]);
  const { id: messageId } = chat.messages[0];
  const editing = chat.sendMessage({ text: "Book Rome", messageId });
  const { runtime } = server.service.hosted;
  const [{ runId }] = await runtime.runs();
  await expect.poll(async () => JSON.stringify(await runtime.export(runId))).toContain("run.stopping");
  await stop(server, messageId);
  paid.open();
  await editing;
  expect([chat.error, server.till.paid, await server.statuses()]).toEqual([undefined, ["Paris"], ["cancelled"]]);
});

it("says to regenerate once more while a stopped regenerate waits for its write", async () => {
  const server = await paying();
  const [begun, paid] = [gate(), gate()];
  const chat = chatOn(server, { headers });
  server.till.beforeReply = () => Promise.reject(new BelayError("bad_key", "Refused."));
  await chat.sendMessage({ text: "Book Paris" });
  server.till.beforeReply = () => {};
  server.till.beforePaying = () => Promise.all([begun.open(), paid.opened]);
  const stopped = chat.regenerate();
  await begun.opened;
  await Promise.all([fromGuide("stopReply")(chat, apiOf(server), headers), stopped]);
  const joining = chat.regenerate();
  await expect.poll(() => chat.messages.length).toBe(2);
  paid.open();
  await joining;
  expect(chat.error.message).toContain("was cancelled");
  await chat.regenerate();
  expect([chat.error, server.till.paid]).toEqual([undefined, ["Paris"]]);
});

it("leaves an earlier approval open, whether or not it is told the message", async () => {
  const server = await paying({ needsApproval: true });
  const chat = chatOn(server, { headers });
  await chat.sendMessage({ text: "Book Paris" });
  for (const isTold of [true, false]) {
    const model = holding(server);
    const sending = chat.sendMessage({ text: "hi" });
    await model.asked;
    await Promise.all([stop(server, isTold ? chat.lastMessage.id : undefined), sending]);
    model.release();
  }
  expect(await server.statuses()).toEqual(["cancelled", "cancelled", "paused"]);
  expect((await stop(server, undefined, bearer("reader"))).status).toBe(403);
});

it("cancels nothing when the connection drops", async () => {
  const server = await paying();
  const model = holding(server);
  const chat = chatOn(server, { headers });
  const sending = chat.sendMessage({ text: "Book Paris" });
  await model.asked;
  await Promise.all([chat.stop(), sending]);
  model.release();
  await expect.poll(server.statuses).toEqual(["done"]);
  expect(server.till.paid).toEqual(["Paris"]);
});
