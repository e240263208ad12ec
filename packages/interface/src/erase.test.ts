import { memoryStore } from "@agent/infra";
import { expect, it, vi } from "vitest";
import { gate, setUp } from "./harness.fixture.ts";

const asUser = (id, scope = "acme") => ({ scope, user: { id }, session: `${scope} ${id}` });
const remembering = ({ messages }) =>
  messages.at(-1).role === "user" ? { calls: [{ name: "remember", input: { text: "Sails." } }] } : "ok";

/** A memory with only the methods of the first release, which takes no notice of a signal. */
async function oldMemory(beforeStoring = async () => {}) {
  const { erase: _, ...memory } = await memoryStore().memory();
  return { ...memory, store: (scope, facts) => beforeStoring().then(() => memory.store(scope, facts)) };
}

it.each([
  [undefined],
  [null],
  ["acme"],
  [{}],
  [{ scope: "" }],
  [{ scope: undefined, user: "ann" }],
  [{ user: "ann" }],
  [{ scope: "acme", user: "" }],
  [{ scope: "acme", user: undefined }],
  [{ scope: "acme", user: null }],
  [{ scope: "acme", user: { id: "ann" } }],
  [{ scope: "acme", userId: "ann" }],
  [{ unscoped: true }],
  [{ unscoped: true, scope: "acme", user: "ann" }],
])("erases nothing for %j", async (options) => {
  const { runtime, run } = await setUp(() => "ok");
  await run("go", asUser("ann"));
  await run("go", { user: { id: "ann" } });
  await expect(runtime.erase(options)).rejects.toMatchObject({ code: "invalid_input" });
  expect(await runtime.runs()).toHaveLength(2);
});

it("erases a user whose runs have no scope, and not the memories that all such runs share", async () => {
  const { runtime, run } = await setUp(remembering, { memory: true });
  for (const user of [{ id: "ann" }, undefined]) await run("go", { user });
  expect(await runtime.erase({ unscoped: true, user: "ann" })).toMatchObject({ sessions: 1, memories: 1 });
  expect(await runtime.memory().list()).toHaveLength(1);
});

it("erases from a memory that has no erase, by the users of the scope's runs", async () => {
  const { runtime, run } = await setUp(remembering, { memory: true }, { memory: await oldMemory() });
  for (const options of [asUser("ann"), asUser("bob"), asUser("cy"), asUser("ann", "globex")]) await run("go", options);
  for (let at = 0; at < 201; at++) await runtime.memory("acme").store(`Fact ${at}`);
  const erased = async (options) => (await runtime.erase(options)).memories;
  expect(await erased({ scope: "acme", user: "ann" })).toBe(1);
  expect([await erased({ scope: "acme" }), await erased({ scope: "globex" })]).toEqual([203, 1]);
});

it("erases from a store that has no memory", async () => {
  const { runtime, run } = await setUp(["ok"], {}, { store: { ...memoryStore(), memory: undefined } });
  await run("go", asUser("ann"));
  expect(await runtime.erase({ scope: "acme" })).toMatchObject({ sessions: 1, memories: 0 });
});

/** Erases Ann while a consolidation of hers is saving, and then lets the save go on. `memoryOf` is given the wait. */
async function erasedWhileSaving(memoryOf) {
  const [saving, erased] = [gate(), gate()];
  const memory = await memoryOf(() => {
    saving.open();
    return erased.opened;
  });
  const [store, remove] = [vi.spyOn(memory, "store"), vi.spyOn(memory, "remove")];
  const script = ["ok", JSON.stringify({ facts: [{ text: "Sails." }] })];
  const { runtime, run } = await setUp(script, { memory: true }, { memory });
  const { session } = await run("I sail.", asUser("ann"));
  await runtime.consolidate(session);
  await saving.opened;
  expect(await runtime.erase({ scope: "acme", user: "ann" })).toMatchObject({ sessions: 1, runs: 2 });
  erased.open();
  return { saved: store.mock.results[0].value, remove, left: () => memory.list(store.mock.calls[0][0], { limit: 9 }) };
}

it("is not undone by a consolidation that waits for its embedding model", async () => {
  const { saved, left } = await erasedWhileSaving((wait) => {
    const embed = async (texts) => {
      if (texts[0] === "Sails.") await wait();
      return texts.map(() => [1]);
    };
    return memoryStore().memory({ embedder: { id: "slow", embed } });
  });
  await expect(saved).rejects.toThrow();
  expect(await left()).toEqual([]);
});

it("is not undone by a consolidation whose memory stores it all the same", async () => {
  const { saved, remove, left } = await erasedWhileSaving(oldMemory);
  expect(await saved).toHaveLength(1);
  await expect.poll(() => remove.mock.settledResults).toEqual([{ type: "fulfilled", value: 1 }]);
  expect(await left()).toEqual([]);
});
