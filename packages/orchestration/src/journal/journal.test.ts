import { BelayError, textOf } from "@agent/contracts";
import { describe, expect, it, vi } from "vitest";
import { calling, collect, eventsOf, fakeStore, mortal, setUp, toolOf, transcript } from "../harness.fixture.ts";
import { textIn } from "../long-runs.fixture.ts";

const tools = [toolOf("look", "read", () => "x".repeat(100))];
const stored = async (store, session = "s") => (await store.read(session, 0)).map((text) => JSON.parse(text));

async function longSession(steps) {
  let step = 0;
  const generate = async () => ({
    content: [
      ++step < steps ? { type: "call", name: "look", arguments: `{"n":${step % 2}}` } : { type: "text", text: "ok" },
    ],
  });
  const context = await setUp([], { model: { provider: "own", id: "m", generate }, tools, limits: { steps } });
  await context.run("go", { session: "s" });
  return context.store;
}

it("grows by the same amount at every step", async () => {
  const size = async (steps) => (await (await longSession(steps)).read("s", 0)).join("").length;
  expect((await size(200)) / (await size(100))).toBeLessThan(2.05);
});

it("loads from a snapshot, and means the same when that is missing, damaged or from another version", async () => {
  const store = await longSession(500);
  const snapshot = await store.snapshot("s");
  const load = async (given) => {
    const read = vi.fn(store.read);
    const { runtime } = await setUp([], {}, { store: { ...store, read, snapshot: async () => given } });
    return { history: await runtime.history("s"), from: read.mock.calls[0][1] };
  };
  const { history, from } = await load(snapshot);
  expect([history.length, from > 1000]).toEqual([1000, true]);
  for (const text of [undefined, "{", snapshot.text.replace('"version":"', '"version":"9')]) {
    expect(await load(text && { ...snapshot, text })).toEqual({ history, from: 0 });
  }
});

it("folds only a few events for each turn of a long conversation", async () => {
  const store = fakeStore();
  const read = vi.fn(store.read);
  const { run } = await setUp(() => "ok", {}, { store: { ...store, read } });
  for (let turn = 0; turn < 100; turn++) await run("go", { session: "s" });
  expect(Math.max(...read.mock.settledResults.map(({ value }) => value.length))).toBeLessThan(100);
});

it("stores a manifest once, and a new one when a run resumes under other code", async () => {
  const first = await setUp(["ok", new BelayError("refused", "No.")], { instructions: "old", tools });
  await first.run("one", { session: "s" });
  const { runId } = await first.run("two", { session: "s" });
  const second = await setUp(["ok"], { instructions: "new", tools }, { store: first.store });
  await (await second.runtime.resume(runId)).outcome();

  const hashes = (await stored(first.store)).filter((event) => event.terms).map((event) => event.terms.manifest);
  expect(hashes[1]).toBe(hashes[0]);
  const manifests = await Promise.all(hashes.map(async (hash) => JSON.parse(await first.store.blob(hash))));
  expect(manifests.map(({ instructions }) => instructions)).toEqual(["old", "old", "new"]);
  expect(manifests[2]).toMatchObject({
    belay: expect.any(String),
    models: [{ id: "model" }],
    tools: [{ name: "look", effect: "read" }],
  });
  expect(transcript(second.model.requests[0].messages)[0]).toBe("system: new");
});

it("prepares a call again under today's code before running it", async () => {
  const store = fakeStore();
  const life = mortal(store, (_, { events }) => (events.join().includes("tool.started") ? "after" : undefined));
  await (await setUp([calling(["look", 1])], { tools }, { store: life.store })).start("go", { runId: "r" });
  await life.died;
  const nowAWrite = toolOf("look", "write", () => new Promise(() => {}), { timeoutMs: 5 });
  const { runtime } = await setUp([], { tools: [nowAWrite] }, { store });
  expect((await (await runtime.resume("r")).outcome()).status).toBe("paused");
});

it.each([
  ['{"v":1,"type":"weather.changed","run":"r","at":1}', "newer_format"],
  ['{"v":2,"type":"run.paused","run":"r","at":1}', "newer_format"],
  ['{"v":1,"type":"run.paused","run":"absent","at":1}', "journal_damaged"],
])("leaves a journal that holds %s untouched, and can still show its runs", async (event, code) => {
  const { run, runtime, start, store } = await setUp([new BelayError("refused", "No.")]);
  await run("go", { session: "s", runId: "r" });
  const { seq } = await store.head("s");
  await store.append("s", { expectedSeq: seq, events: [event], dueAt: null });
  await expect(runtime.resume("r")).rejects.toMatchObject({ code });
  await expect(start("more", { session: "s" })).rejects.toMatchObject({ code });
  expect((await store.head("s")).seq).toBe(seq + 1);
  expect((await collect((await runtime.get("r")).events())).at(-1).type).toBe("run.finished");
});

it("reports a store that fails, starts no write that it could not record, and resumes once it works", async () => {
  const [store, pay] = [fakeStore(), vi.fn()];
  let isFull = true;
  const append = (session, batch) =>
    isFull && batch.sync ? Promise.reject(new BelayError("store_full", "Full.")) : store.append(session, batch);
  const { start, runtime } = await setUp(
    [calling("pay"), "ok"],
    { tools: [toolOf("pay", "write", pay)] },
    { store: { ...store, append } },
  );
  const run = await start();
  await expect(run.outcome()).rejects.toMatchObject({ code: "store_full" });
  await expect(collect(run.events())).rejects.toMatchObject({ code: "store_full" });
  expect(pay).not.toHaveBeenCalled();
  isFull = false;
  expect((await (await runtime.resume(run.id)).outcome()).status).toBe("done");
  expect(pay).toHaveBeenCalledOnce();
});

it("keeps a configured credential out of events, manifests, outcomes and requests", async () => {
  const [store, secret] = [fakeStore(), "hunter2-hunter2"];
  const append = vi.spyOn(store, "append");
  const { run, model } = await setUp(
    [calling("leak"), `said ${secret}`],
    { instructions: `know ${secret}`, tools: [toolOf("leak", "read", () => secret)] },
    { store, secrets: [secret] },
  );
  const outcome = await run(`use ${secret}`, { data: { secret } });
  expect(outcome.output).toBe("said [redacted]");
  expect(JSON.stringify([append.mock.calls, outcome, model.requests])).not.toContain(secret);
});

describe("artifacts", () => {
  const long = `Start \0 ${"🧗 filler ".repeat(5_000)}The code is (4711). ${"more ".repeat(2_000)}End \ud83d`;
  const dump = toolOf("dump", "read", ({ n = long.length }) => long.slice(0, n));
  const idIn = (request) => /id \\"(a_\w+)/.exec(textIn(request))[1];
  const reading = (input) => (request) => ({
    calls: [{ name: "read_artifact", input: { id: idIn(request), ...input } }],
  });
  const lastResult = ({ messages }) => textOf(messages.at(-1).content[0].content);

  it("shows the start of a large result, then offers a tool that searches it", async () => {
    const { start, model, runtime } = await setUp(
      [calling(["dump", 20_000]), calling("dump"), reading({ search: "CODE IS (" }), "4711"],
      { tools: [dump] },
    );
    const run = await start();
    const [whole, cut] = await eventsOf(run, "tool.finished");
    expect([whole.output.length, whole.artifact, cut.output.length < 2_200]).toEqual([20_000, undefined, true]);
    expect(model.requests.map(({ tools }) => tools.length)).toEqual([1, 1, 2, 2]);
    expect(lastResult(model.requests[3])).toMatch(/^At 50012: .*The code is \(4711\)\./);
    expect(await runtime.artifact(run.session, cut.artifact)).toBe(long);
    expect(await eventsOf(run, "run.resumed")).toEqual([]);
  });

  it("keeps an artifact to its session, free of credentials, and deletes it with the session", async () => {
    const secret = "hunter2-hunter2";
    const leak = toolOf("leak", "write", () => `${"x".repeat(1_990)}${secret}${"y".repeat(30_000)}`);
    let id: string;
    const script = [calling("leak"), "ok", () => ({ calls: [{ name: "read_artifact", input: { id } }] }), "ok"];
    const { start, run, model, runtime } = await setUp(script, { tools: [leak] }, { secrets: [secret] });
    [{ artifact: id }] = await eventsOf(await start("go", { session: "mine" }), "tool.finished");
    await run("go", { session: "other" });
    expect(lastResult(model.requests[3])).toMatch(/has no artifact with that id/);
    expect(textIn(model.requests[1]) + (await runtime.artifact("mine", id))).toMatch(/^(?!.*hunter).*x\[redacted\]y/s);
    await runtime.deleteSession("mine");
    expect(await runtime.artifact("mine", id)).toBeUndefined();
  });
});
