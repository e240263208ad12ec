import { expect, it } from "vitest";
import { askPerson, fakeStore, setUp } from "../harness.fixture.ts";

/** A store that knows nothing of users: it neither keeps a row's, nor lists by one. */
function withoutUsers(store) {
  const without = ({ user: _, ...rest }) => rest;
  return {
    ...store,
    append: (session, batch) => store.append(session, { ...batch, runs: batch.runs?.map(without) }),
    runs: (query) => store.runs(without(query)),
    sessions: (query) => store.sessions(without(query)),
  };
}

const [ann, bob] = [{ id: "ann" }, { id: "bob" }];

it("lists by user on a store that knows nothing of users, past pages of other users' rows", async () => {
  const { runtime, run } = await setUp(() => "ok", {}, { store: withoutUsers(fakeStore()) });
  await run("go", { session: "ann's", runId: "first", user: ann });
  await runtime.clearSession("ann's");
  await run("go", { session: "ann's", user: bob });
  await run("go", { session: "nobody's" });
  await runtime.clearSession("nobody's");
  await run("go", { session: "nobody's", runId: "second", user: ann });
  for (let at = 0; at < 35; at++) await run("go", { session: "bob's", user: bob });

  const first = await runtime.lists.runs({ user: "ann", limit: 1 });
  const rest = await runtime.lists.runs({ user: "ann", limit: 1, after: first.nextCursor });
  expect([first, rest]).toMatchObject([
    { items: [{ runId: "second" }] },
    { items: [{ runId: "first" }], nextCursor: null },
  ]);
  expect(await runtime.lists.sessions({ user: "ann", limit: 9 })).toMatchObject([{ session: "ann's", user: "ann" }]);
  expect(await runtime.lists.sessions({ user: "bob", limit: 9 })).toMatchObject([{ session: "bob's" }]);
  expect(await runtime.verify({})).toMatchObject({ ok: true });
});

it("lists the interrupts of one user's runs", async () => {
  const calls = [{ name: "ask_person", input: { question: "Which?" } }];
  const { runtime, run } = await setUp(() => ({ calls }), { tools: [askPerson()] });
  for (const user of [ann, bob, undefined]) await run("go", { runId: user?.id, user });
  expect((await runtime.lists.interrupts({ user: "bob", limit: 9 })).items).toMatchObject([{ runId: "bob" }]);
});
