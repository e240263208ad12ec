import { expect, it } from "vitest";
import { routes } from "../http/app.ts";
import { commandSchema } from "../protocols/socket.ts";
import { bodies, leaksIn, secrets, shopForCustomers, staff } from "./customers.fixture.ts";

// Each row is one way to use a route on a session of Ann's. It is tried with each permission, by Ann, by another user of
// her tenant, and by her namesake in another tenant. A new route or socket command needs a row.

const permissions = ["chat", "run", "read", "answer", "delegate", "admin"];
const people = {
  owner: { scope: "acme", user: { id: "ann" } },
  "another user": { scope: "acme", user: { id: "bob" } },
  "another tenant": { scope: "rival", user: { id: "ann" } },
};

const anyKey = permissions;
const [runs, reads, answers] = ["run", "read", "answer"].map((one) => [one, "admin"]);
const [runsOrChats, readsOrChats, answersOrChats] = [runs, reads, answers].map((some) => [...some, "chat"]);
const [approve, reply] = [{ type: "approve" }, { type: "reply", value: "7" }];
const inSession = ({ session }) => ({ headers: { "x-belay-session": session } });
const startIn = ({ session }) => ({ agent: "support", input: "hello", session });
const resuming = ({ session, interruptId }, payload) => ({
  ...{ threadId: session, runId: "r", messages: [] },
  resume: [{ interruptId, status: "resolved", payload }],
});
const responding = ({ session, interruptId: id }, approved) => ({
  id: session,
  messages: [
    { role: "assistant", parts: [{ type: "tool-refund", state: "approval-responded", approval: { id, approved } }] },
  ],
});

/**
 * [route, the permissions that may use it, options]. `after` is what Ann's last run was told to do. `send` gives the
 * body and the request's options. `isShared` marks a route that gives nothing of anyone's session. `shows` says whether
 * a response tells of Ann's session, where it would not quote her.
 */
const table = [
  ["GET /v1/me", anyKey, { isShared: true }],
  ["GET /v1/agents", anyKey, { isShared: true }],
  ["GET /v1/models", anyKey, { isShared: true }],
  ["GET /v1/models/:agent", anyKey, { isShared: true }],
  ["GET /mcp", anyKey, { isShared: true }],
  // Metrics are refused to every caller that has a scope.
  ["GET /metrics", []],
  ["GET /v1/stats", reads, { shows: ({ body }) => body.runs > 0 }],

  ["POST /v1/runs?wait=true", runsOrChats, { send: (at) => [startIn(at)] }],
  ["GET /v1/runs", readsOrChats, { after: "refund" }],
  ["GET /v1/runs?session=:session", readsOrChats, { after: "fail" }],
  ["GET /v1/runs?user=ann", readsOrChats],
  ["GET /v1/runs/:runId", readsOrChats, { after: "refund" }],
  ["GET /v1/runs/:runId", readsOrChats, { after: "fail" }],
  ["GET /v1/runs/:runId/events", readsOrChats, { after: "refund, then be denied" }],
  ["GET /v1/runs/:runId/events", readsOrChats, { after: "fail" }],
  ["GET /v1/runs/:runId/events?after=3", readsOrChats],
  ["GET /v1/runs/:runId/tree", reads],
  ["GET /v1/runs/:runId/steps/1/request", reads],
  ["POST /v1/runs/:runId/cancel?wait=true", runsOrChats, { after: "refund" }],
  ["POST /v1/runs/:runId/resume?wait=true", runsOrChats, { after: "fail", send: () => [{}] }],
  ["POST /v1/runs/:runId/resume?wait=true", ["admin"], { after: "fail", send: () => [{ limits: { steps: 99 } }] }],
  ["POST /v1/runs/:runId/fork?wait=true", ["admin"], { send: () => [{ at: 1 }] }],

  ["GET /v1/interrupts", [...readsOrChats, "answer"], { after: "refund" }],
  ["GET /v1/interrupts?session=:session", [...readsOrChats, "answer"], { after: "ask" }],
  ["GET /v1/interrupts?text=refund", [...reads, "answer"], { after: "refund" }],
  ["GET /v1/interrupts/:interruptId", [...reads, "answer"], { after: "refund, then be denied" }],
  [
    "GET /v1/interrupts/events",
    [...reads, "answer"],
    { after: "refund", isEndless: "once", shows: ({ text }) => /"open":[1-9]/.test(text) },
  ],
  ["GET /v1/answers?by=:reviewer", reads, { after: "refund, then be denied" }],
  ["POST /v1/interrupts/:interruptId/answer?wait=true", answersOrChats, { after: "ask", send: () => [reply] }],
  ["POST /v1/interrupts/:interruptId/answer?wait=true", answers, { after: "refund", send: () => [approve] }],
  ["POST /v1/interrupts/:interruptId/answer?wait=true", answers, { after: "refund", send: () => [{ type: "deny" }] }],

  ["GET /v1/sessions", readsOrChats],
  ["GET /v1/sessions?user=ann", readsOrChats],
  ["GET /v1/sessions/:session", readsOrChats, { after: "refund, then be denied" }],
  ["GET /v1/sessions/:session/events", readsOrChats, { after: "refund, then be denied", isEndless: true }],
  ["POST /v1/sessions/:session/rewind", runsOrChats, { send: ({ runId }) => [{ before: runId }] }],
  [
    "GET /v1/sessions/:session/rewound",
    readsOrChats,
    { after: "hello, then be rewound", shows: ({ body }) => body.runs?.length > 0 },
  ],
  ["DELETE /v1/sessions/:session", ["admin"]],
  ["POST /v1/erasures", ["admin"], { send: (_, { scope }) => [{ scope, user: "ann" }] }],

  ["POST /v1/agents/:agent/chat", runsOrChats, { send: ({ session }) => [bodies.useChat(session, "refund")] }],
  ["POST /v1/agents/:agent/chat", answers, { after: "refund", send: (at) => [responding(at, true)] }],
  ["GET /v1/agents/:agent/chat/:session", readsOrChats, { after: "refund" }],
  ["GET /v1/agents/:agent/chat/:session", readsOrChats, { after: "refund, then be denied" }],
  ["GET /v1/agents/:agent/chat/:session", readsOrChats, { after: "fail" }],
  ["GET /v1/agents/:agent/chat/:session/stream", readsOrChats, { after: "hold" }],
  [
    "POST /v1/agents/:agent/chat/:session/stop",
    runsOrChats,
    { after: "hold", send: () => [{}], shows: ({ body }) => body.runs?.length > 0 },
  ],
  ["POST /v1/agents/:agent/ag-ui", runsOrChats, { send: ({ session }) => [bodies.agUi(session, "refund")] }],
  ["POST /v1/agents/:agent/ag-ui", ["admin", "chat"], { after: "ask", send: (at) => [resuming(at, "7")] }],
  ["POST /v1/agents/:agent/ag-ui", ["admin"], { after: "refund", send: (at) => [resuming(at, { approved: true })] }],
  ["POST /v1/chat/completions", runsOrChats, { send: (at) => [bodies.openAi("refund"), inSession(at)] }],
  ["POST /v1/chat/completions", runsOrChats, { send: (at) => [bodies.openAi("fail"), inSession(at)] }],
  [
    "POST /v1/chat/completions",
    runsOrChats,
    {
      send: (at) => [
        { ...bodies.openAi("hello"), stream: true, stream_options: { include_usage: true } },
        inSession(at),
      ],
    },
  ],
  ["POST /mcp", runsOrChats, { send: ({ session }) => [bodies.mcp("support", { input: "refund", session })] }],
  ["POST /mcp", readsOrChats, { send: ({ runId }) => [bodies.mcp("belay_get_run", { runId })] }],

  ["WS start", runsOrChats, { send: (at) => [startIn(at)] }],
  ["WS subscribe", readsOrChats, { send: ({ runId }) => [{ runId }] }],
  ["WS unsubscribe", [...readsOrChats, "run"], { send: ({ runId }) => [{ runId }, "accepted"] }],
  ["WS cancel", runsOrChats, { after: "refund", send: ({ runId }) => [{ runId }, "accepted"] }],
  ["WS resume", runsOrChats, { after: "fail", send: ({ runId }) => [{ runId }, "accepted"] }],
  [
    "WS answer",
    answersOrChats,
    { after: "ask", send: ({ interruptId }) => [{ interruptId, answer: reply }, "accepted"] },
  ],
  [
    "WS answer",
    answers,
    { after: "refund", send: ({ interruptId }) => [{ interruptId, answer: approve }, "accepted"] },
  ],
];

it("has a row for every route and every socket command", () => {
  const shapeOf = (route) => route.replace(/\?.*/, "").replace(/\/(:\w+|\d+)/g, "/:");
  const commands = commandSchema.options.map(({ shape }) => `WS ${shape.type.value}`);
  const all = [...routes.map(({ method, path }) => shapeOf(`${method} ${path}`)), ...commands];
  expect(new Set(table.map(([route]) => shapeOf(route)))).toEqual(new Set(all));
});

/** Gives Ann a session whose last run was told to do `after`. */
async function annsSession(shop, after) {
  const input = `${after} (words of Ann)`;
  const { session, runId, interrupts } = await (after === "hold" ? shop.hold(input) : shop.run(input));
  const interruptId = interrupts[0]?.id;
  if (after.endsWith("denied"))
    await shop.ask(staff, `/v1/interrupts/${interruptId}/answer?wait=true`, { type: "deny", reason: "secret_reason" });
  if (after.endsWith("rewound")) await shop.runtime.rewind(session, { before: runId });
  return { agent: "support", session, runId, interruptId, input, reviewer: staff.name };
}

/** Sends a row's request. A held run is let go once the response has begun. */
async function attempt(shop, caller, [route, , { send = () => [], isEndless } = {}], at) {
  const [method, pattern] = route.split(" ");
  const [body, options] = send(at, caller);
  if (method === "WS") return shop.command(caller, { type: pattern, ...body }, options);
  const path = pattern.replace(/:(\w+)/g, (_, name) => at[name]);
  const response = await shop.send(caller, path, body, { method, ...options });
  await shop.letGo();
  const read = isEndless === "once" ? firstFrame : untilEnd;
  const text = isEndless && response.ok ? await read(shop, response, at) : await response.text();
  return { status: response.status, text, body: text.startsWith("{") ? JSON.parse(text) : undefined };
}

async function firstFrame(_, { body }) {
  for await (const text of body.pipeThrough(new TextDecoderStream())) if (text.includes("data:")) return text;
}

/**
 * What an endless stream of Ann's session gives before the session's last event. A stream that gives nothing is read for
 * as long as it takes staff to read the whole session twice.
 */
async function untilEnd(shop, response, { session }) {
  const read = async ({ body }, signal) => {
    const [reader, decoder] = [body.getReader(), new TextDecoder()];
    let text = "";
    signal?.addEventListener("abort", () => text.includes("data:") || reader.cancel());
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      text += decoder.decode(next.value);
      if (/"type":"run.finished"(?![^\n]*parentRunId)/.test(text)) await reader.cancel();
    }
    return text;
  };
  const silence = new AbortController();
  const reading = read(response, silence.signal);
  for (const _ of [1, 2]) await read(await shop.send(staff, `/v1/sessions/${session}/events`));
  silence.abort();
  return reading;
}

const isRefusal = ({ status, text }) =>
  status === 403 || /"code":"forbidden"|Tool \w+ not found|Method not found/.test(text);

it.each(table.map((row) => [row[0], row[1].join(", ") || "nobody with a scope", row]))(
  "%s is for %s",
  async (_, __, row) => {
    const [route, allowed, { after = "hello", isShared, shows } = {}] = row;
    const shop = await shopForCustomers();
    const [found, expected] = [{}, {}];
    let at = await annsSession(shop, after);
    for (const permission of permissions)
      for (const [who, person] of Object.entries(people)) {
        const before = await shop.journalLength(at.session);
        const response = await attempt(shop, { name: "web", ...person, can: [permission] }, row, at);
        const hasChanged = (await shop.journalLength(at.session)) !== before;
        // A refusal may repeat the id that was asked for.
        const isQuoted = (id) => response.text.includes(`":"${id}"`);
        const isShown = response.text.includes("words of Ann") || isQuoted(at.runId) || isQuoted(at.interruptId);
        const isReached = isShown || (hasChanged && after !== "hold") || shows?.(response);
        const name = `${permission}, as ${who}`;
        found[name] = isReached ? "reaches Ann's" : isRefusal(response) ? "is refused" : "reaches nothing of Ann's";
        const mayReach = !isShared && (who === "owner" || (who === "another user" && permission !== "chat"));
        if (allowed.includes(permission)) expected[name] = mayReach ? "reaches Ann's" : "reaches nothing of Ann's";
        // Whoever cannot reach the session may be told that it is not there, before any permission is looked at.
        else expected[name] = !mayReach && !isReached ? found[name] : "is refused";
        expect(response.status ?? 0, `${route}: ${response.text}`).not.toBe(500);
        if (permission === "chat") expect(leaksIn(response.text), name).toEqual([]);
        if (hasChanged) at = await annsSession(shop, after);
      }
    expect(found).toEqual(expected);
  },
);

it("plants each secret in the journal, so that its absence from a response means something", async () => {
  const shop = await shopForCustomers();
  let seen = "";
  for (const after of ["hello", "fail", "refund, then be denied"]) {
    const { runId } = await annsSession(shop, after);
    seen += JSON.stringify(await shop.service.hosted.recording(runId));
  }
  expect(secrets.filter((secret) => !leaksIn(seen).includes(secret))).toEqual([]);
});
