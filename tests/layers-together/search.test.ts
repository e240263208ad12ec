import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { memoryStore, openStore } from "../../packages/infra/src/index.ts";
import { describeOnPostgres } from "../../packages/infra/src/postgres/postgres.fixture.ts";
import { fakeClock, folderWith, pass, setUp } from "../../packages/interface/src/harness.fixture.ts";

const say = (role, text) => ({ role, content: [{ type: "text", text }] });
const reply = ({ messages }) =>
  JSON.stringify(messages.at(-1)).includes("Zürich") ? "已为您退款, 100% of it" : "Noted";
const finder = (runtime) => async (text, more) => (await runtime.runs({ text, ...more })).map(({ runId }) => runId);

/** A store whose runs come without their texts, as an earlier release stored them. */
function withoutTexts(store = memoryStore()) {
  return { ...store, append: (session, { texts, ...batch }) => store.append(session, batch) };
}

function releaseOneStore() {
  const { searchRuns, runsWithoutText, saveTexts, ...store } = memoryStore();
  return store;
}

function declare(storeOf) {
  it("finds a run by any part of its input or answer, within a scope, a period and a page", async () => {
    const { runtime, run } = await setUp(reply, {}, { store: await storeOf(), secrets: ["hunter2-hunter2"] });
    const find = finder(runtime);
    await run(`${"Dear shop, ".repeat(20)} my parcel to Zürich is LOST`, { runId: "long", scope: "acme" });
    await run([say("user", "first parcel"), say("assistant", "Which?"), say("user", "hunter2-hunter2")], {
      runId: "many",
    });
    await run(`${"é".repeat(40_000)} parcel\0end`, { runId: "huge", scope: "rival" });

    expect(await find("lost ZURICH")).toEqual(["long"]);
    expect([await find("退款"), await find("100%"), await find("1_0"), await find('parcel" OR "x')]).toEqual([
      ["long"],
      ["long"],
      [],
      [],
    ]);
    expect([await find("first which?"), await find("hunter2"), await find("eee end")]).toEqual([
      ["many"],
      [],
      ["huge"],
    ]);
    expect([await find(" "), await find("\u0301")]).toEqual([["huge", "many", "long"], []]);
    expect(await find("arce", { scope: "acme" })).toEqual(["long"]);
    expect(await find("parcel", { limit: 1, after: "huge" })).toEqual(["many"]);

    const [{ createdAt }] = await runtime.runs({ limit: 1 });
    expect(await find("end", { since: createdAt })).toEqual(["huge"]);
    expect(await find("end", { until: new Date(createdAt) })).toEqual([]);
    expect(await find("end", { since: "1h", until: createdAt.slice(0, 10) })).toEqual(["huge"]);
    await runtime.erase({ scope: "acme" });
    expect(await find("parcel")).toEqual(["huge", "many"]);
  });

  it("does not find what a guard took out, or what a chat hides", async () => {
    const onInput = (input) =>
      JSON.stringify(input).includes("4111")
        ? { type: "replace", value: JSON.parse(JSON.stringify(input).replaceAll("4111", "[card]")) }
        : undefined;
    const { runtime, run } = await setUp(reply, { middleware: [{ onInput }] }, { store: await storeOf() });
    const find = finder(runtime);
    const input = [say("user", "internal note"), say("user", "pay with 4111"), say("user", "thanks")];
    await run(input, { runId: "chat", messageIds: [null, "m1", "m2"] });
    await run("use 4111", { runId: "plain" });
    expect([await find("4111"), await find("internal"), await find("[card]")]).toEqual([[], [], ["plain", "chat"]]);
  });
}

describe.each([
  ["in memory", memoryStore],
  ["on SQLite", () => `sqlite:${join(folderWith(), "belay.db")}`],
  ["that an earlier release stored", withoutTexts],
  ["in a user's store that cannot search", releaseOneStore],
])("searching runs %s", (_, storeOf) => declare(storeOf));

describeOnPostgres("searching runs", (postgres) => declare(() => postgres.database()));

it("reads no journal to search runs that were stored with their texts", async () => {
  const store = memoryStore();
  const { runtime, run } = await setUp(reply, {}, { store });
  await run([say("user", "first"), say("user", "second")], { runId: "r" });
  const read = vi.spyOn(store, "read");
  expect(await finder(runtime)("first noted")).toEqual(["r"]);
  expect(read).not.toHaveBeenCalled();
});

it.each([
  ["spreads it", (store, append) => ({ ...store, append })],
  ["inherits from it", (store, append) => Object.assign(Object.create(store), { append })],
  [
    "binds its methods",
    (store, append) => new Proxy(store, { get: (_, name) => (name === "append" ? append : store[name]?.bind(store)) }),
  ],
])("gives no text to a built-in store behind a wrapper that %s, unless the wrapper asks", async (_, wrap) => {
  const kept = async (more) => {
    const store = Object.assign(await openStore("memory"), more);
    const wrapper = wrap(store, (session, batch) => store.append(session, batch));
    const { runtime, run } = await setUp(reply, {}, { store: wrapper });
    await run("my parcel", { runId: "one" });
    expect(await finder(runtime)("parcel")).toEqual(["one"]);
    return (await store.searchRuns({ terms: ["parcel"], limit: 9 })).length;
  };
  expect([await kept({}), await kept({ searchesFor: () => true })]).toEqual([0, 1]);
});

it("starts on a wrapper whose every method can reject", async () => {
  const store = { ...(await openStore("memory")), searchesFor: () => Promise.reject(new Error("The store is away.")) };
  const { runtime, run } = await setUp(reply, {}, { store });
  await run("my parcel", { runId: "one" });
  expect([await finder(runtime)("parcel"), await store.searchRuns({ terms: ["parcel"], limit: 9 })]).toEqual([
    ["one"],
    [],
  ]);
});

it("gives older runs their texts in the background", async () => {
  fakeClock();
  const { store, run } = await setUp(reply, {}, { store: withoutTexts() });
  await run("parcel");
  expect(await store.searchRuns({ terms: ["parcel"], limit: 9 })).toEqual([]);
  await pass(5_000);
  expect(await store.searchRuns({ terms: ["parcel"], limit: 9 })).toHaveLength(1);
});

it("finds a typed answer by its values, as they read", async () => {
  const output = { type: "object", properties: { note: { type: "string" } }, required: ["note"] };
  const { runtime, run } = await setUp(() => JSON.stringify({ note: 'a\n"quoted" C:\\new' }), { output });
  await run("go", { runId: "r" });
  expect(await finder(runtime)('"quoted" c:\\new')).toEqual(["r"]);
});

it("leaves no folded text of an erased user in a SQLite file", async () => {
  const folder = folderWith();
  const { runtime, run } = await setUp(reply, {}, { store: `sqlite:${join(folder, "belay.db")}` });
  await run("I am Åsa QZJXV", { scope: "acme", user: { id: "asa" } });
  const holdsText = () => readdirSync(folder).some((name) => readFileSync(join(folder, name)).includes("asa qzjxv"));
  expect(holdsText()).toBe(true);
  await runtime.erase({ scope: "acme", user: "asa" });
  expect(holdsText()).toBe(false);
});

it.each([
  { since: "yesterday" },
  { since: "2026" },
  { until: "2026-02-30" },
  { until: new Date("?") },
  { since: null },
  { text: "x".repeat(1_001) },
])("refuses a search that it cannot read: %#", async (query) => {
  const { runtime } = await setUp(reply);
  await expect(runtime.runs(query)).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining(Object.keys(query)[0]),
  });
});
