import { textOf } from "@agent/contracts";
import { agent, BelayError, tool } from "@agent/interface";
import { scriptedModel } from "@agent/interface/testing";
import { fakeStore, gate } from "@agent/test-kit";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, streamText } from "ai";
import OpenAI from "openai";
import { expect, it, onTestFinished, vi } from "vitest";
import { createApp } from "../../create-app.ts";
import { keys, served } from "../../server.fixture.ts";

/**
 * Two servers on one store, which has only the methods of release 1. Their agent pays, unless it is told to "chat". It
 * then fails on "fail", and pauses on "ask". A payment waits for the gate `till.held`, and the model for
 * `till.thinking`, if they are set.
 */
async function bank(limits = {}) {
  const [store, till] = [fakeStore(Date), { paid: 0, entered: gate(), held: undefined }];
  const script = scriptedModel(({ messages }) => {
    const said = textOf(messages.findLast(({ role }) => role === "user").content);
    if (said === "chat") return "Hello.";
    if (messages.at(-1).role === "user") return { calls: [{ name: "pay" }] };
    if (said === "fail") return new BelayError("bad_key", "The vendor refused the key.");
    return said === "ask" ? { calls: [{ name: "close" }] } : "Paid.";
  });
  async function generate(...given) {
    till.asked?.open();
    await till.thinking?.opened;
    return script.generate(...given);
  }
  const model = { ...script, generate };
  async function execute() {
    till.paid++;
    till.entered.open();
    await till.held?.opened;
  }
  const tools = [
    tool({ name: "pay", description: "Pay.", execute }),
    tool({ name: "close", description: "Close.", needsApproval: true, execute() {} }),
  ];
  const config = { agents: [agent({ name: "bank", model, tools })], store, server: { keys, limits, drainMs: 0 } };
  const open = async (more) => {
    const app = await createApp({ ...config, ...more });
    onTestFinished(app.close);
    return app;
  };
  const [one, two] = [await open(), await open()];
  const on = (app) => (request) => app.fetch(request);

  /** The real client, whose n-th attempt at a call goes the n-th way. Any later one reaches the first server. */
  function call(ways = [], { said = "pay", key = "acme", stream, ...options } = {}) {
    const fetch = (url, init) => (ways.shift() ?? on(one))(new Request(url, init));
    const client = new OpenAI({ baseURL: "http://belay/v1", apiKey: keys.find(({ name }) => name === key).key, fetch });
    client.calculateDefaultRetryTimeoutMillis = () => 0;
    const body = { model: "bank", messages: [{ role: "user", content: said }] };
    const { completions } = client.chat;
    return stream ? completions.stream(body, options).finalChatCompletion() : completions.create(body, options);
  }

  /** The client gives up while the payment is being made. The server is told of that, unless a proxy hides it. */
  const timesOut =
    ({ app = one, isHidden = false, meanwhile } = {}) =>
    async (request) => {
      const leaving = new AbortController();
      [till.entered, till.held] = [gate(), gate()];
      const response = app.fetch(new Request(request, { signal: leaving.signal }));
      await till.entered.opened;
      if (!isHidden) leaving.abort();
      await meanwhile?.(response);
      throw new DOMException("Timed out.", "AbortError");
    };
  /** Lets the payment finish once the request has been given its run. */
  const arrives = (app) => (request) => {
    const { get } = app.runtime;
    vi.spyOn(app.runtime, "get").mockImplementationOnce((id) => get(id).finally(till.held.open));
    return app.fetch(request);
  };
  const finish = (response) => {
    till.held.open();
    return response;
  };
  return { store, till, one, two, open, on, call, timesOut, arrives, finish };
}

const neverArrives = () => Promise.reject(new TypeError("fetch failed"));
const ambiguous = { status: 409, code: "ambiguous_retry" };
const textIn = ({ choices }) => choices[0].message.content;

/** Takes the server's answer as it is, but for the wait that it asks for. */
const withoutWait = (app, then) => async (request) => {
  const response = await app.fetch(request);
  expect(response.headers.has("retry-after")).toBe(true);
  await then?.();
  return new Response(response.body, { status: response.status });
};

it.each([
  ["one", false],
  ["two", false],
  ["one", true],
  ["two", true],
])("joins a running run on server %s, with streaming %s", async (server, stream) => {
  const made = await bank();
  const reply = await made.call([made.timesOut(), made.arrives(made[server])], { stream });
  expect([textIn(reply), made.till.paid, (await made.one.runtime.runs()).length]).toEqual(["Paid.", 1, 1]);
});

it.each([
  ["pay", { choices: [{ message: { content: "Paid." } }] }],
  ["ask", { belay: { status: "paused" } }],
  ["fail", { status: 502, code: "bad_key" }],
])("joins a run that came to rest after its client had left: %s", async (said, result) => {
  const { call, timesOut, finish, on, two, till } = await bank();
  const ways = [timesOut({ meanwhile: finish }), neverArrives, on(two)];
  expect([await call(ways, { said }).catch((error) => error), till.paid]).toMatchObject([result, 1]);
});

it("joins the run when a proxy has hidden the client's timeout from the server", async () => {
  const { call, timesOut, finish, till } = await bank();
  onTestFinished(vi.useRealTimers);
  const meanwhile = (response) => {
    vi.setSystemTime(Date.now() + 62_000);
    return finish(response);
  };
  const reply = await call([timesOut({ isHidden: true, meanwhile })], { timeout: 60_000 });
  expect([textIn(reply), till.paid]).toEqual(["Paid.", 1]);
});

it("joins the run on a server that was started after the first had stopped", async () => {
  const { call, one, two, open, till } = await bank();
  await two.close();
  till.held = gate();
  const stops = async (request) => {
    const response = one.fetch(request);
    await till.entered.opened;
    const closing = one.close();
    await expect.poll(() => one.runtime.runs().catch(({ code }) => code)).toBe("closed");
    till.held.open();
    await closing;
    expect((await response).status).toBe(504);
    return response;
  };
  expect([textIn(await call([stops, async (request) => (await open()).fetch(request)])), till.paid]).toEqual([
    "Paid.",
    1,
  ]);
});

it.each([
  ["its call", 1],
  ["its run", 2],
])("runs once when the retry overtakes the storing of %s", async (_, heldAppend) => {
  const { call, store, open, on, two, till, one } = await bank();
  const [reached, held] = [gate(), gate()];
  let [appends, first] = [0, undefined];
  const append = async (...given) => {
    if (++appends === heldAppend) await Promise.all([reached.open(), held.opened]);
    return store.append(...given);
  };
  const slow = await open({ store: { ...store, append } });
  const stalls = async (request) => {
    first = slow.fetch(request);
    await reached.opened;
    return neverArrives();
  };
  expect(textIn(await call([stalls, on(two)], { headers: { "x-belay-session": "s" } }))).toBe("Paid.");
  held.open();
  expect([(await first).status, till.paid, (await one.runtime.runs()).length]).toEqual([409, 1, 1]);
});

it("runs each new call with the same words, one after another or all at once", async () => {
  const { call, on, two, till, timesOut, finish } = await bank();
  await call();
  await call([timesOut({ meanwhile: finish })]);
  await call([], { stream: true });
  const replies = await Promise.all(Array.from({ length: 40 }, (_, at) => call(at % 2 ? [on(two)] : [])));
  expect([till.paid, new Set(replies.map(({ id }) => id)).size]).toEqual([43, 40]);
  await call([timesOut({ meanwhile: finish })]);
  expect(till.paid).toBe(44);
});

it("runs the retry of a request that never arrived, and a new call after it", async () => {
  const { call, till, one } = await bank();
  await call([neverArrives]);
  await call([neverArrives]);
  await call();
  await call([], { said: "chat" });
  await call([neverArrives], { said: "chat" });
  expect([till.paid, (await one.runtime.runs()).length]).toEqual([3, 5]);
});

it("runs the retry of a request that was rate-limited just after the same words were answered", async () => {
  const { call, on, one, two, till } = await bank({ requestsPerMinute: 1 });
  const first = await call();
  const second = await call([withoutWait(one), withoutWait(one), on(two)]);
  expect([till.paid, first.id === second.id]).toEqual([2, false]);
});

it("runs the retry of a request that found the queue full of the same words", async () => {
  const { call, one, till } = await bank({ queue: 1 });
  till.held = gate();
  const first = call();
  await till.entered.opened;
  await call([withoutWait(one, () => Promise.all([till.held.open(), first]))]);
  expect(till.paid).toBe(2);
});

it("refuses a retry that looks the same whether an answer or a new call was lost, and names the run", async () => {
  const { call, one, till } = await bank();
  const losesAnswer = (request) => one.fetch(request).then(neverArrives);
  const refusal = await call([losesAnswer]).catch((error) => error);
  const [{ runId }] = await one.runtime.runs();
  expect(refusal).toMatchObject({ ...ambiguous, message: expect.stringContaining(runId) });
  await expect(call([neverArrives])).rejects.toMatchObject(ambiguous);
  expect(till.paid).toBe(1);
  await call([losesAnswer], { headers: { "idempotency-key": "k" } });
  expect(till.paid).toBe(2);
});

it("runs the retry of a request that never arrived, once an earlier call is too old to be its own", async () => {
  const { call, till } = await bank();
  await call([], { timeout: 60_000 });
  onTestFinished(vi.useRealTimers);
  vi.setSystemTime(Date.now() + 181_000);
  await call([neverArrives], { timeout: 60_000 });
  expect(till.paid).toBe(2);
});

it("refuses a retry that could be either of two unanswered calls", async () => {
  const { call, timesOut, finish, till } = await bank();
  await expect(call([timesOut({ meanwhile: finish }), neverArrives, neverArrives])).rejects.toThrow("Connection");
  await expect(call([timesOut({ meanwhile: finish })])).rejects.toMatchObject(ambiguous);
  expect(till.paid).toBe(2);
});

/** A call whose client leaves as soon as its run has begun. The model waits for the gate `till.thinking`. */
const leavesEarly = (app, till) => async (request) => {
  const leaving = new AbortController();
  till.asked = gate();
  void app.fetch(new Request(request, { signal: leaving.signal }));
  await till.asked.opened;
  leaving.abort();
  throw new DOMException("Timed out.", "AbortError");
};

it.each([
  ["chat", "have ended", "Hello.", 0],
  ["chat", "are still going", "Hello.", 0],
  ["pay", "are still going", "ambiguous_retry", 3],
])("judges abandoned calls that said %s and %s by what their runs do", async (said, when, result, paid) => {
  const { call, one, two, till } = await bank();
  const leaves = leavesEarly(one, till);
  const statuses = async () => (await one.runtime.runs()).map(({ status }) => status);
  till.thinking = gate();
  for (const _ of [1, 2]) await expect(call([leaves], { said, maxRetries: 0 })).rejects.toThrow("timed out");
  const retry = async (request) => {
    const { get } = two.runtime;
    vi.spyOn(two.runtime, "get").mockImplementationOnce((id) => get(id).finally(till.thinking.open));
    if (when === "have ended") {
      till.thinking.open();
      await expect.poll(statuses).toEqual(["done", "done", "done"]);
    }
    return two.fetch(request);
  };
  const reply = await call([leaves, retry], { said }).catch((error) => error);
  await expect.poll(statuses).toEqual(["done", "done", "done"]);
  expect([reply.code ?? textIn(reply), till.paid]).toEqual([result, paid]);
  if (paid === 0) expect(reply.id).toBe((await one.runtime.runs())[0].runId);
});

it("tells only one of two calls that it is done, if they came to share a run", async () => {
  const { call, arrives, two, till } = await bank();
  till.held = gate();
  const first = call();
  await till.entered.opened;
  const results = await Promise.allSettled([first, call([neverArrives, arrives(two)])]);
  expect([results.flatMap(({ reason }) => reason ?? []), till.paid]).toMatchObject([[ambiguous], 1]);
});

it.each([
  ["caller", { key: "runner" }],
  ["tenant", { key: "rival" }],
  ["session", { headers: { "x-belay-session": "other" } }],
])("never joins the run of another %s", async (_, other) => {
  const { call, timesOut, finish, till } = await bank();
  const meanwhile = (response) => finish(response).then(() => call([neverArrives], other));
  await call([timesOut({ meanwhile })]);
  expect(till.paid).toBe(2);
  for (const who of [{}, other]) await call([], { ...who, headers: { ...who.headers, "idempotency-key": "k" } });
  expect(till.paid).toBe(4);
});

it("keeps its notes out of the list of sessions, and prunes them after a day", async () => {
  const { api, url, service } = await served();
  const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: "none" });
  for (const content of ["a", "b", "c"])
    await client.chat.completions.create({ model: "support", messages: [{ role: "user", content }] });
  const first = (await api("/v1/sessions?limit=2")).body;
  const second = (await api(`/v1/sessions?limit=2&cursor=${first.nextCursor}`)).body;
  expect([...first.items, ...second.items].map(({ title }) => title)).toEqual(["c", "b", "a"]);

  const { runtime, updateNote } = service.hosted;
  const noteAfter = async (ms) => {
    vi.setSystemTime(Date.now() + ms);
    const pruned = await runtime.pruneSessions({ olderThanMs: 0 });
    const read = vi.fn((value) => value);
    await updateNote("k", read);
    return [pruned.length, read.mock.lastCall[0]];
  };
  onTestFinished(vi.useRealTimers);
  await updateNote("k", () => "kept");
  expect([await noteAfter(1_000), await noteAfter(86_400_000)]).toEqual([
    [3, "kept"],
    [0, undefined],
  ]);
});

it("keeps the AI SDK's provider from repeating a write after a failed run or a lost connection", async () => {
  const { one, till, timesOut, finish } = await bank();
  const ask = (prompt, ...ways) => {
    const fetch = (url, init) => (ways.shift() ?? one.fetch)(new Request(url, init));
    const model = createOpenAI({ baseURL: "http://belay/v1", apiKey: keys[1].key, fetch }).chat("bank");
    return generateText({ model, prompt });
  };
  await expect(ask("fail")).rejects.toMatchObject({ statusCode: 400, message: "The vendor refused the key." });
  expect(till.paid).toBe(1);
  const gateway = new Response(null, { status: 504, headers: { "retry-after-ms": "0" } });
  const { text } = await ask("pay", (request) => timesOut({ meanwhile: finish })(request).catch(() => gateway));
  expect([text, till.paid]).toEqual(["Paid.", 2]);
  await ask("pay");
  expect(till.paid).toBe(3);
});

it("keeps the AI SDK from paying again when a stream fails or is lost before its first text", async () => {
  const { one, till } = await bank();
  const ask = async (prompt, ...ways) => {
    const fetch = (url, init) => (ways.shift() ?? one.fetch)(new Request(url, init));
    const model = createOpenAI({ baseURL: "http://belay/v1", apiKey: keys[1].key, fetch }).chat("bank");
    const parts = [];
    for await (const part of streamText({ model, prompt, onError() {} }).fullStream) parts.push(part);
    return { text: parts.map(({ text }) => text).join(""), error: parts.find(({ error }) => error)?.error };
  };
  expect((await ask("fail")).error).toMatchObject({ message: "The vendor refused the key." });
  expect(till.paid).toBe(1);

  [till.entered, till.held] = [gate(), gate()];
  async function isLost(request) {
    const reader = (await one.fetch(request)).body.getReader();
    for (let frames = 0; frames < 2; frames++) await reader.read();
    await till.entered.opened;
    await reader.cancel();
    till.held.open();
    return new Response(null, { status: 504, headers: { "retry-after-ms": "0" } });
  }
  expect([(await ask("pay", isLost)).text, till.paid]).toEqual(["Paid.", 2]);
  await ask("pay");
  expect(till.paid).toBe(3);
});
