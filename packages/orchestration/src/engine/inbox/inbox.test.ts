import { ToolError } from "@agent/contracts";
import { describe, expect, it } from "vitest";
import {
  askPerson,
  bossOf,
  clock,
  fakeStore,
  gate,
  launch,
  pass,
  resultsOf,
  scriptedModel,
  settle,
  takes,
  taskOf,
  toolOf,
} from "../../harness.fixture.ts";

/** An agent that takes "refund <note>", "ask" or "look", and echoes anything else. */
function clerk(refund = ({ note }) => `Paid ${note}`) {
  const model = scriptedModel((request) => {
    if (resultsOf(request).length > 0) return "Done.";
    const [, word, note] = /^(\w+) ?(.*)$/s.exec(taskOf(request));
    if (word === "ask") return { calls: [{ name: "ask_person", input: { question: "Which?" } }] };
    return word === "refund" ? { text: "One moment.", calls: [{ name: word, input: { note } }] } : `Heard ${word}`;
  });
  const tool = toolOf("refund", "write", refund, { ...takes({ note: "string" }), needsApproval: true });
  return { name: "clerk", model, tools: [tool, askPerson()] };
}

async function desk(agents = clerk(), options = {}) {
  const { runtime, run, store } = await launch(agents, options);
  return {
    runtime,
    store,
    run,
    open: async (...args) => (await run(...args)).interrupts[0].id,
    answer: async (id, answer) => (await runtime.answer(id, answer)).outcome(),
    detail: (id) => runtime.inbox.detail(id, { withConversation: true }),
    closed: async (query) => (await runtime.inbox.closed({ limit: 9, ...query })).items,
  };
}

const ids = (items) => items.map(({ id }) => id);
const said = ({ conversation }) => conversation.lines.map(({ role, text }) => `${role}: ${text}`);

describe("an interrupt's detail", () => {
  it("says who answered and when, and follows the call to its result", async () => {
    const held = gate();
    const { runtime, open, detail } = await desk(clerk(() => held.opened.then(() => "Paid")));
    const id = await open("refund it", { scope: "acme", user: { id: "ann" } });
    const before = await detail(id);
    expect(before).toMatchObject({ agent: "clerk", scope: "acme", user: "ann", inputSchema: { required: ["note"] } });
    expect([before.answer, before.closedAt, before.result]).toEqual([undefined, undefined, undefined]);

    await pass(60_000);
    const closedAt = new Date(clock().now()).toISOString();
    const run = await runtime.answer(id, { type: "approve", by: "bo" });
    expect(await detail(id)).toMatchObject({ answer: { by: "bo" }, closedAt, result: { status: "pending" } });
    held.open();
    await run.outcome();
    expect(await detail(id)).toMatchObject({ openedAt: before.openedAt, result: { status: "done", output: "Paid" } });
  });

  it.each([
    ["failed", new ToolError("The card has expired.")],
    ["unknown", new Error("The line went dead.")],
  ])("gives an approved call's result as %s", async (status, error) => {
    const { open, answer, detail } = await desk(clerk(() => Promise.reject(error)));
    const id = await open("refund it");
    await answer(id, { type: "approve" });
    expect((await detail(id)).result).toEqual({ status, output: expect.stringContaining(error.message) });
  });

  it("says that a call never ran if its run was cancelled", async () => {
    const { runtime, open, detail } = await desk();
    const id = await open("refund it", { runId: "r" });
    await (await runtime.cancel("r")).outcome();
    expect(await detail(id)).toMatchObject({ closed: "stopped", result: { status: "denied" } });
  });

  it("has the whole request and the turns before it, but none that was rewound or came later", async () => {
    const { runtime, run, open, answer, detail } = await desk();
    const session = "s";
    await run("hello", { session });
    await run("oops", { session, runId: "oops" });
    await runtime.rewind(session, { before: "oops" });
    const request = `refund ${"very ".repeat(40)}\nlate`;
    const id = await open(request, { session });
    await answer(id, { type: "deny" });
    await run("later", { session });

    const found = await detail(id);
    expect(said(found)).toEqual([
      "user: hello",
      "assistant: Heard hello",
      `user: ${request}`,
      "assistant: One moment.",
    ]);
    expect(found.conversation.lines.map(({ isRequest }) => isRequest)).toEqual([undefined, undefined, true, undefined]);
    expect(found.conversation.isPartial).toBe(false);
  });

  it("has only the latest turns, and none from before the session was cleared", async () => {
    const { runtime, run, open, answer, detail } = await desk();
    for (let turn = 1; turn <= 7; turn++) await run(`turn${turn}`, { session: "s" });
    const long = await detail(await open("refund it", { session: "s" }));
    expect([said(long)[0], long.conversation.isPartial]).toEqual(["user: turn3", true]);
    await answer(long.id, { type: "deny" });
    await runtime.clearSession("s");
    const fresh = await detail(await open("ask", { session: "s" }));
    expect([said(fresh), fresh.conversation.isPartial]).toEqual([["user: ask"], false]);
  });

  it("does not pass a parent's task off as the user's words", async () => {
    const { open, detail } = await desk(bossOf([clerk()]));
    const found = await detail(await open("refund it"));
    expect(found.conversation.lines).toEqual([
      { role: "user", text: "refund it", isRequest: true },
      { role: "assistant", name: "boss", text: "refund it" },
      { role: "assistant", name: "clerk", text: "One moment." },
    ]);
    expect(found.inputSchema).toMatchObject({ required: ["note"] });
  });
});

describe("the lists", () => {
  it("find interrupts by their words, kind, tool, agent, answer and reviewer", async () => {
    const { runtime, open, answer, closed } = await desk();
    const first = await open("refund Zoë's\ncafé", { user: { id: "ann" } });
    const [second, question] = [await open("refund 50%"), await open("ask")];
    const waiting = async (query) => ids(await runtime.interrupts(query));
    expect(await waiting({ text: "CAFE zoe" })).toEqual([first]);
    expect(await waiting({ kind: "question" })).toEqual([question]);
    expect(await waiting({ tool: "refund", agent: "clerk" })).toEqual([first, second]);
    expect(await waiting({ agent: "other" })).toEqual([]);

    await answer(second, { type: "approve", by: "bo" });
    await answer(question, { type: "reply", value: "Blue", by: "bo" });
    await answer(first, { type: "deny", reason: "Too late", by: "cy" });
    const found = async (query) => ids(await closed(query));
    expect(await found({})).toEqual([first, question, second]);
    expect(await found({ after: first, limit: 1 })).toEqual([question]);
    expect(await found({ text: "denied late" })).toEqual([first]);
    expect(await found({ text: "blue" })).toEqual([question]);
    expect(await found({ text: "ncafe" })).toEqual([]);
    expect(await found({ user: "ann" })).toEqual([first]);
    expect(await closed({ by: "bo", answer: "approve" })).toMatchObject([{ result: { output: "Paid 50%" } }]);
  });

  it("forget an erased user's answers", async () => {
    const { runtime, open, answer, closed, detail } = await desk();
    const id = await open("refund it", { scope: "acme", user: { id: "ann" } });
    await answer(id, { type: "approve" });
    await runtime.erase({ scope: "acme", user: "ann" });
    expect(await closed({})).toEqual([]);
    await expect(detail(id)).rejects.toMatchObject({ code: "unknown_interrupt" });
  });

  it("refuse a history on a store that keeps none, and do not give an empty one", async () => {
    const { closed } = await desk(clerk(), { store: { ...fakeStore(), closedInterrupts: undefined } });
    await expect(closed({})).rejects.toThrow("closedInterrupts");
  });
});

describe("watching", () => {
  /** The counts that have been given so far. */
  function watched(runtime, options) {
    const [counts, stopping] = [[], new AbortController()];
    const ended = (async () => {
      for await (const { open } of runtime.inbox.watch({ ...options, signal: stopping.signal })) counts.push(open);
    })();
    return { counts, stop: () => Promise.all([stopping.abort(), pass(200), ended]) };
  }

  it("tells a scope of its own changes without waiting for a poll, and of nothing else", async () => {
    clock({ skipsWaits: false });
    const { runtime, run } = await desk();
    const { counts, stop } = watched(runtime, { scope: "acme" });
    await pass(200);
    await run("refund it", { scope: "rival" });
    await run("hello", { scope: "acme" });
    await pass(3_000);
    expect(counts).toEqual([0]);
    await run("refund it", { scope: "acme" });
    await settle();
    expect(counts).toEqual([0, 1]);
    await stop();
  });

  it.each([
    ["that counts", {}],
    ["of release 1", { closedInterrupts: undefined, countInterrupts: undefined }],
  ])("sees what another process does on a store %s, even if the count stays the same", async (_, without) => {
    clock({ skipsWaits: false });
    const held = gate();
    const store = { ...fakeStore(), ...without };
    const [here, there] = [
      await desk(clerk(), { store }),
      await desk(
        clerk(() => held.opened),
        { store },
      ),
    ];
    const id = await there.open("refund one");
    const all = watched(here.runtime, {});
    await pass(200);
    const run = await there.runtime.answer(id, { type: "approve" });
    await there.open("refund two");
    await pass(1_000);
    expect(all.counts).toEqual([1, 1]);

    const following = watched(here.runtime, { follow: [id] });
    await pass(200);
    held.open();
    await run.outcome();
    await pass(1_000);
    expect([all.counts.length, following.counts.length]).toEqual([2, 2]);
    await Promise.all([all.stop(), following.stop()]);
  });
});
