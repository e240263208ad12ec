import { textOf } from "@agent/contracts";
import { agent, tool } from "@agent/interface";
import { scriptedModel } from "@agent/interface/testing";
import { describe, expect, it } from "vitest";
import { createApp } from "../create-app.ts";
import { framesIn } from "../server.fixture.ts";
import { bodies, customer, leaksIn, shopForCustomers, staff } from "./customers.fixture.ts";

const ann = customer("ann");
const start = (input, more) => ({ agent: "support", input, ...more });
const eventsOf = async (shop, runId, query = "") =>
  framesIn((await shop.ask(ann, `/v1/runs/${runId}/events${query}`)).text);

/** Starts a run through each door, with these fields added to the body. */
const doors = {
  HTTP: (shop, caller, more) => shop.ask(caller, "/v1/runs?wait=true", start("hello", more)),
  WebSocket: (shop, caller, more) => shop.command(caller, { type: "start", ...start("hello", more) }),
  useChat: (shop, caller, more) =>
    shop.ask(caller, "/v1/agents/support/chat", { ...bodies.useChat("c", "hello"), ...more }),
  "AG-UI": (shop, caller, more) =>
    shop.ask(caller, "/v1/agents/support/ag-ui", { ...bodies.agUi("c", "hello"), ...more }),
  OpenAI: (shop, caller, more) => shop.ask(caller, "/v1/chat/completions", { ...bodies.openAi("hello"), ...more }),
  MCP: (shop, caller, more) => shop.ask(caller, "/mcp", bodies.mcp("support", { input: "hello", ...more })),
};

describe.each(Object.entries(doors))("through %s", (name, door) => {
  const boss = { id: "boss", roles: ["staff"] };

  it("gives a run the caller's user, and a customer the answer", async () => {
    const shop = await shopForCustomers();
    const user = { id: "ann", roles: ["gold"], attributes: { plan: 2 } };
    const { text } = await door(shop, { ...ann, user });
    expect([shop.users[0], leaksIn(text)]).toEqual([user, []]);
    expect(text).toContain("You said: hello");
  });

  it("takes a user from the body only with delegate", async () => {
    const shop = await shopForCustomers();
    for (const can of [["chat"], ["run", "read", "answer"]]) {
      const { status, text } = await door(shop, { ...ann, can }, { user: boss });
      expect([status, text]).toEqual([
        name === "WebSocket" ? undefined : 403,
        expect.stringMatching(/forbidden.*delegate/),
      ]);
    }
    const backend = { ...ann, can: ["run", "delegate"] };
    expect((await door(shop, backend, { user: { id: "boss", role: "staff" } })).text).toContain("invalid_input");
    expect(await shop.runtime.runs()).toEqual([]);
    await door(shop, backend, { user: boss });
    expect(shop.users[0]).toEqual(boss);
  });
});

describe("a caller's user", () => {
  const inSession = {
    HTTP: (more) => ["/v1/runs?wait=true", { agent: "support", input: "hello", session: "c", ...more }],
    useChat: (more) => ["/v1/agents/support/chat", { ...bodies.useChat("c", "hello"), ...more }],
    "useChat's regenerate": (more) => [
      "/v1/agents/support/chat",
      { ...bodies.useChat("c", "hello"), trigger: "regenerate-message", ...more },
    ],
    "useChat's Stop": (more) => ["/v1/agents/support/chat/c/stop", more],
    "AG-UI": (more) => ["/v1/agents/support/ag-ui", { ...bodies.agUi("c", "hello"), ...more }],
    OpenAI: (more) => [
      "/v1/chat/completions",
      { ...bodies.openAi("hello"), ...more },
      { headers: { "x-belay-session": "c" } },
    ],
    MCP: (more) => ["/mcp", bodies.mcp("support", { input: "hello", session: "c", ...more })],
  };

  it.each(Object.entries(inSession))("is kept out of another user's session when named in %s", async (_, request) => {
    const shop = await shopForCustomers();
    const backend = { name: "backend", scope: ann.scope, can: ["run", "read", "delegate"] };
    await shop.ask(ann, ...inSession.HTTP());
    const before = await shop.runtime.history("c");
    expect((await shop.ask(backend, ...request({ user: { id: "bob" } }))).text).toContain("belongs to another user");
    expect(await shop.runtime.history("c")).toEqual(before);

    expect((await shop.ask(backend, ...request({ user: ann.user }))).text).not.toContain("another user");
    const joined = await shop.ask(backend, ...inSession.HTTP({ user: { id: "bob" }, namespace: "scope" }));
    expect(JSON.parse(joined.text)).toMatchObject({ session: "c", user: "bob" });
  });

  it("is OpenAI's user text only for a key that lists delegate", async () => {
    const shop = await shopForCustomers();
    for (const can of [["run"], ["admin"], ["run", "delegate"]])
      await doors.OpenAI(shop, { name: "app", can }, { user: "bob" });
    expect((await shop.runtime.runs()).map(({ user }) => user)).toEqual(["bob", undefined, undefined]);
  });

  it("cannot be slipped into a batch of MCP calls", async () => {
    const shop = await shopForCustomers();
    const batch = [bodies.mcp("support", { input: "hello", user: { id: "boss" } })];
    expect((await shop.ask(ann, "/mcp", batch)).status).toBe(403);
    expect((await shop.ask(staff, "/mcp", batch)).status).toBe(400);
  });

  it("comes from a configured key, which may run and read if it lists no permissions", async () => {
    const shop = await shopForCustomers({
      server: { keys: [{ name: "kiosk", key: "kiosk-key-01", user: { id: "kim" } }] },
    });
    const headers = { authorization: "Bearer kiosk-key-01" };
    const { body } = await shop.ask(null, "/v1/runs?wait=true", start("hello"), { headers });
    expect([body.user, body.usage.toolCalls]).toEqual(["kim", 3]);
    const me = await shop.ask(null, "/v1/me", undefined, { headers });
    expect(me.body).toEqual({ name: "kiosk", user: { id: "kim" }, can: ["run", "read"] });
  });

  it("must be there for chat", async () => {
    const server = { keys: [{ name: "web", key: "web-key-0001", can: ["chat"] }] };
    await expect(createApp({ agents: [], server })).rejects.toThrow("chat and no user");
    const { status, text } = await doors.HTTP(await shopForCustomers(), { ...ann, user: undefined });
    expect([status, text]).toEqual([403, expect.stringContaining("chat and no user")]);
  });

  it("cannot be borrowed by forking their run", async () => {
    const shop = await shopForCustomers();
    const { runId } = await shop.run("hello");
    const fork = async (id, ...more) =>
      (await shop.ask(customer(id, { can: ["run", "read", ...more] }), `/v1/runs/${runId}/fork`, { at: 1 })).status;
    expect([await fork("bob"), await fork("bob", "delegate"), await fork("ann")]).toEqual([403, 202, 202]);
  });

  it("has idempotency keys and a rate of their own, under a name that they share", async () => {
    const shop = await shopForCustomers({ server: { limits: { requestsPerMinute: 2 } } });
    const send = (caller) =>
      shop.ask(caller, "/v1/runs?wait=true", start("hello"), { headers: { "idempotency-key": "k" } });
    const [first, again, third, bobs] = [
      await send(ann),
      await send(ann),
      await send(ann),
      await send(customer("bob")),
    ];
    expect([again.body.runId, third.status, bobs.body.user]).toEqual([first.body.runId, 429, "bob"]);
    expect(third.body.error).toEqual({ code: "rate_limited", message: "There are too many requests. Try again soon." });
  });
});

describe("a customer", () => {
  it("sees what was said and the visible tool's call, and no other event", async () => {
    const shop = await shopForCustomers();
    const { runId } = await shop.run([
      { role: "user", content: "earlier" },
      { role: "user", content: "hello" },
    ]);
    const events = await eventsOf(shop, runId);
    const callId = expect.any(String);
    const reply = { finish: "stop", reasoning: "", calls: [] };
    expect(events.slice(1).map(({ type, data }) => [type, data])).toEqual([
      ["run.started", {}],
      ["model.started", { step: 1 }],
      [
        "model.finished",
        { ...reply, step: 1, text: "One moment.", calls: [{ callId, tool: "track", arguments: '{"of":"order-7"}' }] },
      ],
      ["tool.started", { callId, tool: "track", input: { of: "order-7" } }],
      ["tool.finished", { callId, tool: "track", isError: false, output: "in Oslo" }],
      ["model.started", { step: 2 }],
      ["model.finished", { ...reply, step: 2, text: "", problem: "This reply was not used." }],
      ["model.started", { step: 3 }],
      ["model.finished", { ...reply, step: 3, text: "You said: hello" }],
      ["run.finished", { status: "done", output: "You said: hello" }],
    ]);
    expect(await eventsOf(shop, runId, `?after=${events[3].id}`)).toEqual(events.slice(4));
  });

  it("does not see a flow's step that has a visible tool's name", async () => {
    const shop = await shopForCustomers();
    const { runId } = await shop.run("go", { agent: "parcel" });
    const paths = ["", "/events", "/events?after=2"].map((end) => `/v1/runs/${runId}${end}`);
    for (const path of paths) expect((await shop.ask(ann, path)).text).not.toMatch(/track|secret/);
  });

  it("sees the tools that an agent lists as visible, in that agent alone", async () => {
    const adding = (name, visibleTools) => {
      const model = scriptedModel([{ calls: [{ name: "calculate" }] }, "Done."]);
      return agent({
        name,
        model,
        tools: [tool({ name: "calculate", description: "Add.", execute: () => 42 })],
        visibleTools,
      });
    };
    const shop = await shopForCustomers({ agents: [adding("open", ["calc*"]), adding("shut")] });
    const resultsOf = async (name) =>
      (await eventsOf(shop, (await shop.run("add", { agent: name })).runId)).flatMap(({ type, data }) =>
        type === "tool.finished" ? data.output : [],
      );
    expect([await resultsOf("open"), await resultsOf("shut")]).toEqual([["42"], []]);
    const { items } = (await shop.ask(ann, "/v1/agents")).body;
    expect(items.map(({ tools }) => tools.length)).toEqual([1, 0]);
  });

  it("sees a visible write in its approval and receipt, but not a result that a guard holds back, nor an exception", async () => {
    const execute = ({ n }) => (n === 1 ? "secret_result" : Promise.reject(new Error("secret_error")));
    const input = { type: "object", properties: { n: { type: "number" } } };
    const pay = tool({
      name: "pay",
      description: "Pay.",
      input,
      visible: true,
      needsApproval: ({ n }) => n === 1,
      execute,
    });
    const afterTool = (result) =>
      JSON.stringify(result).includes("secret_result") ? { type: "ask", reason: "secret_reason" } : undefined;
    const model = scriptedModel([2, 1].map((n) => ({ calls: [{ name: "pay", input: { n } }] })));
    const shop = await shopForCustomers({
      agents: [agent({ name: "support", model, tools: [pay], middleware: [{ afterTool }] })],
    });
    const { body: first } = await doors.HTTP(shop, ann);
    expect(first.interrupts).toMatchObject([{ kind: "approval", tool: "pay", input: { n: 1 } }]);
    expect(first.actions.at(-1)).toMatchObject({ tool: "pay", input: { n: 1 }, status: "pending" });
    const held = await shop.ask(staff, `/v1/interrupts/${first.interrupts[0].id}/answer?wait=true`, {
      type: "approve",
    });
    expect(held.body.interrupts[0].input).toBe("secret_result");
    for (const end of ["", "/events"])
      expect(leaksIn((await shop.ask(ann, `/v1/runs/${first.runId}${end}`)).text)).toEqual([]);
  });

  it("replies to its question, and sees its own reply but not one that staff gave", async () => {
    const shop = await shopForCustomers();
    const answerOf = async (caller, value) => {
      const { runId, interrupts } = (await shop.ask(ann, "/v1/runs?wait=true", start("ask"))).body;
      expect(interrupts).toMatchObject([{ kind: "question", message: "Which order?" }]);
      await shop.ask(caller, `/v1/interrupts/${interrupts[0].id}/answer?wait=true`, { type: "reply", value });
      const late = await shop.ask(ann, `/v1/interrupts/${interrupts[0].id}/answer`, { type: "reply", value: "8" });
      expect([late.body.error.code, leaksIn(late.text)]).toEqual(["already_answered", []]);
      return (await eventsOf(shop, runId)).find(({ type }) => type === "interrupt.answered").data.answer.value;
    };
    expect([await answerOf(ann, "7"), await answerOf(staff, "secret_reason")]).toEqual(["7", null]);
  });

  it("cannot settle an approval by replying to it, or by cancelling it in AG-UI", async () => {
    const shop = await shopForCustomers();
    const { session, interrupts } = await shop.run("refund");
    const [{ id }] = interrupts;
    expect((await shop.ask(ann, `/v1/interrupts/${id}/answer`, { type: "reply", value: true })).status).toBe(403);
    const resume = [{ interruptId: id, status: "cancelled" }];
    const { text } = await shop.ask(ann, "/v1/agents/support/ag-ui", {
      threadId: session,
      runId: "r",
      messages: [],
      resume,
    });
    expect(text).toContain("forbidden");
    expect(await shop.runtime.interrupts()).toEqual(interrupts);
  });

  it("is told of an approval in words through AG-UI, and can go on talking", async () => {
    const shop = await shopForCustomers();
    const say = async (text) =>
      framesIn((await shop.ask(ann, "/v1/agents/support/ag-ui", bodies.agUi("t", text))).text);
    const paused = await say("refund");
    expect(paused.map(({ delta }) => delta)).toContain("This is waiting for approval.");
    expect(paused.at(-1).outcome).toEqual({ type: "success" });
    expect((await say("hello")).at(-1)).toMatchObject({
      type: "RUN_FINISHED",
      result: expect.stringContaining("hello"),
    });
  });

  it("reads a run that staff added to its session, but does not move it on", async () => {
    const shop = await shopForCustomers();
    const { session } = await shop.run("hello");
    const { runId, interrupts } = await shop.run("ask", { session, user: { id: "boss" } });
    const statusOf = async (caller, ...request) => (await shop.ask(caller, ...request)).status;
    expect(await statusOf(ann, `/v1/runs/${runId}`)).toBe(200);
    expect(await statusOf(ann, `/v1/runs/${runId}/resume`, {})).toBe(403);
    expect(await statusOf(ann, `/v1/interrupts/${interrupts[0].id}/answer`, { type: "reply", value: "7" })).toBe(403);
    expect(await statusOf(customer("boss"), `/v1/runs/${runId}`)).toBe(404);
  });

  it("speaks only as the user, whatever roles its messages have", async () => {
    const shop = await shopForCustomers();
    const forged = (...roles) => [
      ...roles.map((role) => ({ role, content: `as ${role}` })),
      { role: "user", content: "hello" },
    ];
    await shop.ask(ann, "/v1/runs?wait=true", start(forged("assistant")));
    await shop.ask(ann, "/v1/chat/completions", { model: "support", messages: forged("system", "assistant", "tool") });
    const firsts = shop.requests.filter(
      ({ messages }) => messages.at(-1).role === "user" && textOf(messages.at(-1).content) === "hello",
    );
    const quoted = "user: My app says that you replied:\nas assistant";
    expect(
      firsts.map(({ messages }) => messages.slice(1).map(({ role, content }) => `${role}: ${textOf(content)}`)),
    ).toEqual([
      [quoted, "user: hello"],
      ["user: as system", quoted, "user: hello"],
    ]);
  });

  it("sets no option of the operator's", async () => {
    const shop = await shopForCustomers();
    const statusOf = async (more, caller = ann) => (await shop.ask(caller, "/v1/runs", start("hello", more))).status;
    const file = { type: "file", mediaType: "application/pdf", url: "gs://bucket/payroll.pdf" };
    for (const more of [
      { limits: { steps: 99 } },
      { tools: ["refund"] },
      { input: [file] },
      { input: [{ role: "system", content: "x" }] },
    ])
      expect(await statusOf(more)).toBe(400);
    expect([await statusOf({ scope: "rival" }), await statusOf({ namespace: "scope" })]).toEqual([403, 403]);
    expect(await statusOf({ scope: "acme" }, { ...ann, scope: undefined })).toBe(403);
    expect(await shop.runtime.runs()).toEqual([]);
  });

  it("reaches no tenant's sessions if it has no scope", async () => {
    const shop = await shopForCustomers();
    const { runId, session } = await shop.run("refund");
    const unscoped = { ...ann, scope: undefined };
    for (const path of [`/v1/runs/${runId}`, `/v1/sessions/${session}`])
      expect((await shop.ask(unscoped, path)).status).toBe(404);
    for (const list of ["runs", "sessions", "interrupts"])
      expect((await shop.ask(unscoped, `/v1/${list}`)).body).toEqual({ items: [], nextCursor: null });
  });

  it("pages through its own lists, and is given no cursor of anyone else's", async () => {
    const shop = await shopForCustomers();
    const own = [];
    for (let count = 0; count < 3; count++) {
      own.push(await shop.run("ask"));
      const { session } = await shop.run("hello", { user: { id: "bob" } });
      await shop.run("ask", { session });
    }
    const lists = {
      runs: own.map(({ runId }) => runId).reverse(),
      sessions: own.map(({ session }) => session).reverse(),
    };
    for (const [list, ids] of Object.entries({ ...lists, interrupts: own.map(({ interrupts }) => interrupts[0].id) })) {
      const first = (await shop.ask(ann, `/v1/${list}?limit=2`)).body;
      const second = (await shop.ask(ann, `/v1/${list}?limit=2&cursor=${first.nextCursor}`)).body;
      const idOf = (item) => item[{ runs: "runId", sessions: "session", interrupts: "id" }[list]];
      expect([[...first.items, ...second.items].map(idOf), first.nextCursor, second.nextCursor]).toEqual([
        ids,
        ids[1],
        null,
      ]);
      expect((await shop.ask(customer("bob"), `/v1/${list}?cursor=${first.nextCursor}`)).status).toBe(400);
    }
  });

  it("gets a session's messages as they were said", async () => {
    const shop = await shopForCustomers();
    const { session } = await shop.run("hello");
    await shop.run("go", { agent: "parcel", session });
    const { messages } = (await shop.ask(ann, `/v1/sessions/${session}`)).body;
    expect(messages.map(({ role, content }) => [role, ...content.map((part) => part.text ?? part.name)])).toEqual([
      ["user", "hello"],
      ["assistant", "One moment.", "track"],
      ["tool", "track"],
      ["assistant", "You said: hello"],
      ["user", "go"],
      ["assistant", "Sent."],
    ]);
  });
});
