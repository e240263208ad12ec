import { memoryStore } from "@agent/infra";
import { describe, expect, it } from "vitest";
import { gate, setUp, toolOf } from "../harness.fixture.ts";

const countMessages = ({ messages }) => `${messages.length}`;
const names = { session: "chat-1", runId: "order-7" };
const acme = { scope: "acme", namespace: "scope" };
const rival = { scope: "rival", namespace: "scope" };
const userOf = (scope, id) => ({ scope, user: { id }, namespace: "user" });
const ownerOf = ({ scope, user }) => ({ scope, user: user?.id });

const pairs = [
  ["two scopes", acme, rival],
  ["two users of a scope", userOf("acme", "ann"), userOf("acme", "bob")],
  ["users of two scopes with one id", userOf("acme", "ann"), userOf("rival", "ann")],
  ["two users with no scope", userOf(undefined, "ann"), userOf(undefined, "bob")],
  ["a user with a scope and one without", userOf("acme", "ann"), userOf(undefined, "ann")],
];

describe.each(pairs)("%s", (_, one, other) => {
  it("each get their own session and run, and the first has the names as ids", async () => {
    const { runtime, run } = await setUp(countMessages);
    const [first, second] = [await run("hi", { ...names, ...one }), await run("hi", { ...names, ...other })];
    expect([first, second.output]).toMatchObject([{ ...names, output: "1" }, "1"]);
    for (const [options, { session, runId }] of [
      [one, first],
      [other, second],
    ]) {
      expect(await runtime.locate("session", "chat-1", ownerOf(options))).toBe(session);
      expect(await runtime.locate("run", "order-7", ownerOf(options))).toBe(runId);
      expect((await run("hi", { ...names, ...options })).runId).toBe(runId);
      await expect(run("other words", { ...names, ...options })).rejects.toMatchObject({ code: "conflict" });
      expect(await run("by name", { ...options, session: "chat-1" })).toMatchObject({ session, output: "3" });
      expect(await run("by id", { ...options, session })).toMatchObject({ session, output: "5" });
    }
    expect(await runtime.locate("session", second.session, ownerOf(one))).toBeUndefined();
  });

  it.each([names, { session: "chat-1" }, { runId: "order-7" }])(
    "each get their own when two processes both find %j free",
    async (chosen) => {
      const store = memoryStore();
      const [arrived, released] = [gate(), gate()];
      const slow = new Proxy(store, {
        get: (_, method) =>
          method === "append"
            ? async (...args) => {
                arrived.open();
                await released.opened;
                return store.append(...args);
              }
            : store[method]?.bind(store),
      });
      const [winner, loser] = [
        await setUp(countMessages, {}, { store }),
        await setUp(countMessages, {}, { store: slow }),
      ];
      const losing = loser.run("hi", { ...chosen, ...other });
      await arrived.opened;
      expect(await winner.run("hi", { ...chosen, ...one })).toMatchObject(chosen);
      released.open();
      const { output, runId } = await losing;
      expect([output, (await winner.runtime.sessions()).length]).toEqual(["1", 2]);
      expect((await winner.run("hi", { ...chosen, ...other })).runId === runId).toBe("runId" in chosen);
    },
  );

  it("keep what they have when the first deletes its own", async () => {
    const { runtime, run } = await setUp(countMessages);
    await run("hi", { ...names, ...one });
    const { session, runId } = await run("hi", { ...names, ...other });
    await runtime.deleteSession("chat-1");
    expect(await run("hi", { ...names, ...other })).toMatchObject({ session, runId });
    expect(await runtime.locate("session", "chat-1", ownerOf(one))).toBeUndefined();
  });
});

it("makes ids by a formula that stored sessions depend on", async () => {
  const { run } = await setUp(countMessages);
  const sessions = [];
  for (const options of [rival, userOf("acme", "ann"), userOf("acme", "bob")])
    sessions.push((await run("hi", { session: "s", ...options })).session);
  expect(sessions).toEqual(["s", "s~07fad54f7446269afc48", "s~b252eeaee9f76aa9639b"]);
});

it("finds a session that was started with no namespace, and keeps a user out of one that is not theirs", async () => {
  const { runtime, run } = await setUp(countMessages);
  await run("hi", { session: "s", scope: "acme" });
  await run("hi", { session: "s", scope: "acme", user: { id: "ann" } });
  expect(await run("hi", { session: "s", ...acme })).toMatchObject({ session: "s", output: "5" });
  expect(await runtime.locate("session", "s", { scope: "acme", user: "ann" })).toBeUndefined();
  expect((await run("hi", { session: "s", ...userOf("acme", "ann") })).output).toBe("1");
});

it("gives tools the stored id, so that what they keep by session is not shared", async () => {
  const seen = [];
  const tools = [toolOf("look", "read", (_, { session }) => seen.push(session))];
  const script = ({ messages }) => (messages.length === 1 ? { calls: [{ name: "look" }] } : "done");
  const { run } = await setUp(script, { tools });
  const outcomes = [await run("hi", { session: "s", ...acme }), await run("hi", { session: "s", ...rival })];
  expect([seen, new Set(seen).size]).toEqual([outcomes.map(({ session }) => session), 2]);
});

it("serves the longest name, whose stored id is longer", async () => {
  const { runtime, run } = await setUp(countMessages);
  const longest = { session: "s".repeat(200), runId: "r".repeat(200) };
  await run("hi", { ...longest, ...acme });
  const { session, runId } = await run("hi", { ...longest, ...rival });
  expect(await runtime.history(session)).toHaveLength(2);
  const elsewhere = await setUp(countMessages);
  expect(await elsewhere.runtime.import(await runtime.export(runId))).toMatchObject({ id: runId, session });
  await expect(run("hi", { session: "s".repeat(201), ...acme })).rejects.toThrow("at most 200 characters");
});

it("lets nobody take the id that another's name needs", async () => {
  const { runtime, run } = await setUp(countMessages);
  await run("hi", { ...names, ...acme });
  const { session, runId } = await run("hi", { ...names, ...rival });
  for (const isDeleted of [false, true]) {
    if (isDeleted) await runtime.deleteSession(session);
    for (const chosen of [{ session }, { runId }])
      await expect(run("hi", { ...chosen, ...acme })).rejects.toThrow("only Belay ends an id with ~");
  }
});

it("says what is missing", async () => {
  const { runtime, run } = await setUp(countMessages);
  await expect(run("hi", { namespace: "scope" })).rejects.toThrow("needs a scope");
  await expect(run("hi", { namespace: "user", scope: "acme" })).rejects.toThrow("needs a user");
  await expect(runtime.locate("session", "s", { scope: undefined })).rejects.toThrow("give a scope, a user or both");
  await run("hi", { session: "s", scope: "acme" });
  await expect(run("hi", { session: "s", scope: "rival" })).rejects.toThrow('namespace: "scope"');
});
