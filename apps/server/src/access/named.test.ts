import { on, once } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, it, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { framesIn, served, shop } from "../server.fixture.ts";
import { WithNames } from "./with-names.ts";

const callers = {
  root: { can: ["admin"] },
  acme: { scope: "acme", can: ["admin"] },
  rival: { scope: "rival", can: ["admin"] },
  backend: { scope: "acme", can: ["run", "read", "delegate"] },
  ann: { scope: "acme", user: { id: "ann" }, can: ["chat"] },
  bob: { scope: "acme", user: { id: "bob" }, can: ["chat"] },
  rivalsBob: { scope: "rival", user: { id: "bob" }, can: ["chat"] },
  loneAnn: { user: { id: "ann" }, can: ["chat"] },
  loneBob: { user: { id: "bob" }, can: ["chat"] },
};
const keyOf = (name) => `key-of-${name}-0001`;
const keys = Object.entries(callers).map(([name, caller]) => ({ name, key: keyOf(name), ...caller }));
const suffix = /~[0-9a-f]{20}/;

/** The shop, with no live text: how much of that a client catches depends on timing. */
function serve() {
  const [support, ...others] = shop().agents;
  const generate = (request, options) => support.model.generate(request, { ...options, onDelta() {} });
  return served({ keys }, { agents: [{ ...support, model: { ...support.model, generate } }, ...others] });
}

/** A caller of the server. `heard` is all that it has been sent, on any door. */
function clientOf({ url, as }, name) {
  const heard = [];
  const authorization = `Bearer ${keyOf(name)}`;
  const call = async (path, body, { headers, method } = {}) => {
    const response = await as()(path, body, { method, headers: { authorization, ...headers } });
    heard.push({ ...response, path, headers: { ...Object.fromEntries(response.headers), date: undefined } });
    return response;
  };
  return { url, authorization, heard, call };
}

const names = { session: "chat-1", runId: "order-7" };
const post = ({ call }, body, headers) => call("/v1/runs?wait=true", { agent: "support", ...body }, { headers });

/** Each says `text` in the session "chat-1", with every other name that its door lets a client choose. */
const doors = {
  HTTP: (client, input) => post(client, { input, ...names }),
  "HTTP with an idempotency key": (client, input) =>
    post(client, { input }, { "idempotency-key": "order-7", "x-belay-session": "chat-1" }),
  async WebSocket({ url, authorization, heard }, input) {
    const socket = new WebSocket(`${url.replace("http", "ws")}/v1/ws`, { headers: { authorization } });
    onTestFinished(() => socket.terminate());
    await once(socket, "open");
    const messages = on(socket, "message");
    for (const command of [
      { type: "start", agent: "support", input, ...names },
      { type: "subscribe", runId: "order-7" },
    ]) {
      socket.send(JSON.stringify(command));
      for (let type = ""; type !== "outcome" && type !== "error"; ) {
        const { run, ...message } = JSON.parse((await messages.next()).value[0]);
        ({ type } = message);
        // What a run has done by the time it is accepted depends on timing.
        if (type === "accepted") heard.push([run.runId, run.session]);
        else heard.push({ ...message, run });
      }
    }
  },
  useChat: ({ call }, text) =>
    call("/v1/agents/support/chat", {
      id: "chat-1",
      messages: [{ id: "m1", role: "user", parts: [{ type: "text", text }] }],
    }),
  "AG-UI": ({ call }, content) =>
    call("/v1/agents/support/ag-ui", {
      threadId: "chat-1",
      runId: "order-7",
      messages: [{ id: "m1", role: "user", content }],
    }),
  OpenAI: (client, content) => completion(client, content, false),
  "OpenAI, streamed": (client, content) => completion(client, content, true),
  async MCP({ url, authorization, heard }, input) {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers: { authorization } } }),
    );
    onTestFinished(() => client.close());
    const result = await client.callTool({ name: "support", arguments: { input, session: "chat-1" } });
    const { runId } = result.structuredContent;
    heard.push(result, await client.callTool({ name: "belay_get_run", arguments: { runId } }));
  },
};

function completion({ call }, content, stream) {
  const headers = { "idempotency-key": "order-7", "x-belay-session": "chat-1" };
  return call("/v1/chat/completions", { model: "support", stream, messages: [{ role: "user", content }] }, { headers });
}

/** Asks for "chat-1" and "order-7" on every route that reads. */
async function readBack({ call }) {
  for (const path of [
    ...["", "/events", "/tree", "/steps/1/request", "/steps/1/request?child=order-7", "/steps/9/request"].map(
      (rest) => `/v1/runs/order-7${rest}`,
    ),
    ...["", "?limit=1", "?session=chat-1", "?cursor=order-7"].map((query) => `/v1/runs${query}`),
    ...["", "?limit=1", "?cursor=chat-1", "/chat-1"].map((rest) => `/v1/sessions${rest}`),
    "/v1/interrupts?session=chat-1",
    "/v1/answers?session=chat-1",
    "/v1/agents/support/chat/chat-1",
    "/v1/agents/support/chat/chat-1?limit=1",
    "/v1/agents/support/chat/chat-1?cursor=order-7",
    "/v1/agents/support/chat/chat-1/stream",
  ])
    await call(path);
}

/** What was heard, less what differs between any two servers: times, and the ids that Belay draws. */
function comparable(heard) {
  return JSON.stringify(heard, undefined, 1)
    .replaceAll("\\n", "\n")
    .replaceAll("\\", "")
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "TIME")
    .replace(/"(created|\w+Ms|content-length)": ?"?[\d.]+"?/g, "NUMBER")
    .replace(/\b([ris]_\w{14}|[\da-f]{32}|[\da-f]{8}-[\da-f-]{27})\b|"\w{9}"/g, "ID");
}

/** Plays `scene` as one caller, who then reads it back: on an empty server, and on one where `others` have played it first. */
async function heardAloneAndAfter(others, name, scene) {
  const heard = [];
  for (const earlier of [[], others]) {
    const server = await serve();
    for (const other of earlier) await scene(clientOf(server, other));
    const client = clientOf(server, name);
    await scene(client);
    await readBack(client);
    heard.push(comparable(client.heard));
    const stored = (await clientOf(server, "root").call("/v1/sessions")).body.items.map(({ session }) => session);
    expect(stored.filter((id) => id.startsWith("chat-1"))).toHaveLength(earlier.length + 1);
  }
  return heard;
}

describe.each([
  ["a tenant", "acme", ["rival"]],
  ["a customer", "bob", ["rivalsBob", "ann"]],
])("%s, whose names others have taken,", (_, name, others) => {
  it.each(Object.keys(doors))("hears through %s just what it would hear alone", async (door) => {
    const [alone, after] = await heardAloneAndAfter(others, name, (client) => doors[door](client, "ask"));
    expect(after).toBe(alone);
    expect(after).toContain("Which?");
  });
});

it.each([
  ["a tenant", "acme", ["rival"]],
  ["a customer", "bob", ["rivalsBob", "ann"]],
  ["a tenant's first customer", "bob", ["rivalsBob"]],
  ["a customer with no scope", "loneBob", ["loneAnn"]],
])("lets %s act on its runs by name, with the errors that it would get alone", async (_, name, others) => {
  const [alone, after] = await heardAloneAndAfter(others, name, async (client) => {
    const { call } = client;
    await readBack(client);
    const { interrupts } = (await post(client, { input: "ask", ...names })).body;
    await post(client, { input: "other words", ...names });
    for (const value of ["This", "That"])
      await call(`/v1/interrupts/${interrupts[0].id}/answer?wait=true`, { type: "reply", value });
    await post(client, { input: "fail", session: "chat-1", runId: "failing" });
    await call("/v1/runs/failing/resume?wait=true", {});
    await post(client, { agent: "boss", input: "ask", session: "chat-1", runId: "parent" });
    for (const rest of ["events", "tree"]) await call(`/v1/runs/parent/${rest}`);
    await call("/v1/runs/failing/resume?wait=true", {});
    await call("/v1/runs/parent/cancel?wait=true", {});
    const fork = await call("/v1/runs/order-7/fork?wait=true", { at: 2, child: "order-7" });
    if (fork.status === 200) await call(`/v1/runs/${fork.body.runId}/tree`);
    await post(client, { input: "refund 5", session: "chat-1", runId: "paused" });
    await call("/v1/agents/support/chat/chat-1/stop", { messageId: "paused" });
    await call("/v1/sessions/chat-1/rewind", { before: "failing" });
    await call("/v1/sessions/chat-1/rewound");
    await doors.useChat(client, "hi");
    await post(client, { agent: "sum", input: "hi", session: "s".repeat(200), runId: "r".repeat(200) });
    await call(`/v1/runs/${"r".repeat(200)}/events`);
  });
  expect(after).toBe(alone);
  for (const code of ["conflict", "already_answered", "superseded"]) expect(after).toContain(code);
  expect(after).toMatch(/"runs": \[\s+"failing",\s+"parent",\s+"paused"/);
});

it.each([
  ["acme", "rival"],
  ["bob", "ann"],
])("streams to %s its own session, though %s takes the name while the stream waits", async (name, other) => {
  const server = await serve();
  const client = clientOf(server, name);
  const { body } = await fetch(`${server.url}/v1/sessions/chat-1/events`, {
    headers: { authorization: client.authorization },
  });
  await doors.HTTP(clientOf(server, other), "theirs");
  await doors.HTTP(client, "mine");
  let text = "";
  for await (const piece of body.pipeThrough(new TextDecoderStream())) {
    text += piece;
    if (/"run\.finished".*\n\n/.test(text)) break;
  }
  expect(new Set(framesIn(text).map(({ runId }) => runId))).toEqual(new Set(["order-7"]));
  expect([text.includes("You said: mine"), text.includes("theirs")]).toEqual([true, false]);
});

it("takes a caller's own stored id for its name, whether or not it is stored so", async () => {
  const crowded = await serve();
  for (const name of ["rival", "acme"]) await doors.HTTP(clientOf(crowded, name), "hi");
  const { session, runId } = (await clientOf(crowded, "root").call("/v1/runs?scope=acme")).body.items[0];
  const empty = await serve();
  await doors.HTTP(clientOf(empty, "acme"), "hi");
  const clients = [empty, crowded].map((server) => clientOf(server, "acme"));
  for (const client of clients) {
    for (const path of [`sessions/${session}`, `runs/${runId}`, `runs?session=${session}`, `runs?cursor=${runId}`])
      await client.call(`/v1/${path}`);
    await client.call(`/v1/runs/order-7/steps/1/request?child=${runId}`);
    await client.call(`/v1/runs/${runId}${runId.match(suffix)}`);
    await post(client, { input: "hi", session, runId });
    await client.call("/v1/runs/order-7/fork?wait=true", { at: 1, child: runId });
  }
  expect(comparable(clients[1].heard)).toBe(comparable(clients[0].heard));
  expect(clients[1].heard.map(({ status }) => status)).toEqual(Array(8).fill(200));
});

it("shows staff a suffix only to tell their own customers apart, and an operator every stored id", async () => {
  const server = await serve();
  const [staff, root] = [clientOf(server, "acme"), clientOf(server, "root")];
  for (const name of ["rivalsBob", "ann", "bob"]) await doors.HTTP(clientOf(server, name), name);
  const reached = async ({ call }) => {
    const seen = [];
    for (const { runId, session } of (await call("/v1/runs")).body.items) {
      const said = (await call(`/v1/sessions/${session}`)).body.messages[0].content[0].text;
      seen.push([said, (await call(`/v1/runs/${runId}`)).body.title, suffix.test(session)]);
    }
    return seen;
  };
  expect(await reached(staff)).toEqual([
    ["bob", "bob", true],
    ["ann", "ann", false],
  ]);
  expect(await reached(root)).toEqual([
    ["bob", "bob", true],
    ["ann", "ann", true],
    ["rivalsBob", "rivalsBob", false],
  ]);

  expect((await staff.call("/v1/sessions/chat-1", undefined, { method: "DELETE" })).status).toBe(204);
  expect((await reached(root)).map(([said]) => said)).toEqual(["bob", "rivalsBob"]);
});

it("lets a trusted caller use the names of a scope or a user", async () => {
  const server = await serve();
  for (const name of ["rivalsBob", "ann", "bob"]) await doors.HTTP(clientOf(server, name), name);
  const [backend, root] = [clientOf(server, "backend"), clientOf(server, "root")];
  const firstSaidIn = async ({ call }, options) => {
    const { session } = (await post({ call }, { input: "hi", session: "chat-1", ...options })).body;
    return (await call(`/v1/sessions/${session}`)).body.messages[0].content[0].text;
  };
  expect(await firstSaidIn(backend, { user: { id: "bob" }, namespace: "user" })).toBe("bob");
  expect(await firstSaidIn(root, { scope: "acme", namespace: "scope" })).toBe("ann");
  expect((await post(root, { input: "hi", session: "chat-1", scope: "acme" })).body.error.code).toBe("scope_mismatch");
  const wider = await post(clientOf(server, "bob"), { input: "hi", session: "chat-1", namespace: "scope" });
  expect(wider.status).toBe(403);
});

it("shows an approver a call's arguments exactly, even where they look like an id", () => {
  const own = `~${"a".repeat(20)}`;
  const session = `chat-1${own}`;
  const input = { session, error: { message: session } };
  expect(new WithNames([own]).record({ session, input })).toEqual({ session: "chat-1", input });
});
