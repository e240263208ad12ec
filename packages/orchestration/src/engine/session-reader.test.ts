import { expect, it, onTestFinished, vi } from "vitest";
import {
  agent,
  bossOf,
  calling,
  gate,
  launch,
  pass,
  scriptedModel,
  settle,
  setUp,
  toolOf,
  using,
} from "../harness.fixture.ts";

const session = "s";
const pay = toolOf("pay", "write", () => "paid", { needsApproval: true });
const stored = (events) => events.filter(({ id }) => id);

/** Follows the session in the background. `events` fills as they come, and `hasEnded` says when the stream has. */
async function following({ sessionReader }, options) {
  const over = new AbortController();
  onTestFinished(() => over.abort());
  const reader = { events: [], hasEnded: false };
  const events = sessionReader.follow(session, {
    after: 0,
    signal: over.signal,
    mayRead: async () => true,
    ...options,
  });
  void (async () => {
    for await (const event of events) reader.events.push(event);
  })()
    .catch((error) => (reader.error = error))
    .then(() => (reader.hasEnded = true));
  await settle();
  return reader;
}

it("follows runs that start or go on later, with their live text", async () => {
  const { runtime, run, approve } = await setUp([calling(["pay", 1]), "It is pending.", "It is paid."], {
    tools: [pay],
  });
  const paused = await run("pay", { session });
  const { events } = await following(runtime);
  const second = await run("and?", { session });
  await approve(paused);
  await settle();
  const ends = events.filter(({ type }) => type === "run.paused" || type === "run.finished");
  expect(ends.map(({ runId }) => runId)).toEqual([paused.runId, second.runId, paused.runId]);
  expect(events.map(({ type, data }) => (type === "text.delta" ? data.text : "")).join("")).toBe(
    "It is pending.It is paid.",
  );
});

it("goes on from any event with the same events, a child's parent and a call's input included", async () => {
  const { runtime, run, approve } = await launch(bossOf([using("clerk", pay)]));
  await approve(await run("go", { session }));
  await run("again", { session });
  const all = stored((await following(runtime)).events);
  expect(all.find(({ type, data }) => type === "tool.started" && data.tool === "pay")).toMatchObject({
    parentRunId: all[0].runId,
    data: { input: expect.any(Object) },
  });
  for (const [at, { id }] of all.entries())
    expect((await following(runtime, { after: Number(id) })).events).toEqual(all.slice(at + 1));
});

it("reads no event of runs that were over before the reader's place", async () => {
  const { runtime, run, store } = await setUp(() => "Hello.");
  for (let count = 0; count < 5; count++) await run("hi", { session });
  const after = await runtime.sessionReader.lastId(session);
  const read = vi.spyOn(store, "read");
  await following(runtime, { after });
  await pass(5_000);
  expect(read).not.toHaveBeenCalled();
});

it("follows what another process does, and ends when that deletes the session", async () => {
  const { runtime: other, run, store } = await setUp(() => "Hello.");
  const { runtime } = await setUp([], {}, { store, sweepMs: 0 });
  await run("one", { session });
  const reader = await following(runtime);
  const { runId } = await run("two", { session });
  await pass(500);
  expect([reader.events.at(-1), reader.hasEnded]).toMatchObject([{ type: "run.finished", runId }, false]);
  await other.deleteSession(session);
  await pass(500);
  expect([reader.hasEnded, reader.error]).toEqual([true, undefined]);
});

it("gives nothing of a session that someone else has made under the name of a deleted one", async () => {
  const { runtime: other, run, store } = await setUp(() => "Hello.");
  const { runtime } = await setUp([], {}, { store, sweepMs: 0 });
  const { runId } = await run("mine", { session, scope: "a" });
  const mayRead = async () => (await store.runs({ session, limit: 1 }))[0].scope === "a";
  const reader = await following(runtime, { mayRead });
  await other.deleteSession(session);
  for (const text of ["theirs", "too"]) await run(text, { session, scope: "b" });
  await pass(500);
  expect([new Set(reader.events.map((event) => event.runId)), reader.hasEnded]).toEqual([new Set([runId]), true]);
});

it("joins the text that a slow reader has not taken", async () => {
  const [begun, written] = [gate(), gate()];
  async function generate(_, { onDelta }) {
    await begun.opened;
    for (let count = 0; count < 1_000; count++) onDelta({ type: "text", text: "." });
    await written.opened;
    return { content: [{ type: "text", text: ".".repeat(1_000) }] };
  }
  const { runtime, start } = await launch(agent({ name: "a", model: { ...scriptedModel([]), generate } }));
  await start("go", { session });
  await settle();
  const { events } = await following(runtime);
  begun.open();
  await settle();
  expect(events.filter(({ id }) => !id).map(({ data }) => data.text)).toEqual([".".repeat(1_000)]);
  written.open();
});

it("ends when the runtime closes", async () => {
  const { runtime, run } = await setUp(["Hello."]);
  await run("hi", { session });
  const reader = await following(runtime);
  await runtime.close();
  await settle();
  expect(reader.error.code).toBe("closed");
});

it("pages a session's turns, and reads only their events and the session's own", async () => {
  const { runtime, run } = await setUp(() => "Hello.");
  const ids = [];
  for (let count = 0; count < 3; count++) ids.push((await run("hi", { session })).runId);
  await runtime.clearSession(session);
  const page = await runtime.sessionReader.turns(session, { before: ids[2], limit: 1 });
  const seen = new Set();
  await page.read(({ runId, type }) => void seen.add(runId ?? type));
  expect([page.turns, page.hasEarlier, [...seen]]).toMatchObject([
    [{ runId: ids[1] }],
    true,
    [ids[1], "session.cleared"],
  ]);
  await expect(runtime.sessionReader.turns("other", { before: ids[2], limit: 1 })).rejects.toThrow(ids[2]);
});

it("ends a page before the turn whose attachments would make it too large, without loading any", async () => {
  const { runtime, run, store } = await setUp(() => "Seen.");
  const content = [{ type: "image", mediaType: "image/png", data: "A".repeat(11_000_000) }];
  for (let count = 0; count < 3; count++) await run([{ role: "user", content }], { session });
  const blob = vi.spyOn(store, "blob");
  const { turns, hasEarlier } = await runtime.sessionReader.turns(session, { limit: 100 });
  expect([turns.length, hasEarlier, blob.mock.calls]).toEqual([2, true, []]);
});
