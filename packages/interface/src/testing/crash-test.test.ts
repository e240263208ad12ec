import { expect, it } from "vitest";
import { calling, toolOf, transcript } from "../harness.fixture.ts";
import { builtins } from "../index.ts";
import { crashTest, scriptedModel } from "../testing.ts";

/** An agent that pays once, and an assertion that it did. */
const paying =
  (effect, options = () => ({}), more = {}) =>
  () => {
    const ledger = [];
    const pay = toolOf(
      "pay",
      effect,
      (_, { idempotencyKey }) => `receipt ${ledger.push(idempotencyKey)}`,
      options(ledger),
    );
    return {
      agent: { name: "a", model: scriptedModel([calling(["pay", 5]), "paid"]), tools: [pay] },
      input: "pay",
      assert: ({ outcome }) => expect([outcome.output, ledger.length]).toEqual(["paid", 1]),
      ...more,
    };
  };

it("passes a write that needs approval, crashing around each of its appends and calls", async () => {
  expect(await crashTest(paying("write", () => ({ needsApproval: true })))).toEqual({ crashes: 2 * 9 + 2 });
});

it("keeps the scenario's user through every crash", async () => {
  const permissions = { deny: ["pay"], unless: { user: { roles: "staff" } } };
  const scenario = () => {
    const { agent, ...rest } = paying("write")();
    return { ...rest, agent: { ...agent, permissions }, user: { id: "ann", roles: ["staff"] } };
  };
  expect((await crashTest(scenario)).crashes).toBeGreaterThan(10);
});

it("passes an honest reconcile without waiting for it to settle", async () => {
  const reconciling = (ledger) => ({
    reconcile: (_, { idempotencyKey }) => ({ happened: ledger.includes(idempotencyKey) }),
  });
  const answer = () => Promise.reject(new Error("nobody should be asked"));
  expect((await crashTest(paying("write", reconciling, { answer }))).crashes).toBeGreaterThan(10);
});

it("waits settleMs for a write that outlives its timeout", async () => {
  const slow = (ledger) => ({
    timeoutMs: 5,
    settleMs: 200,
    execute: (_, { idempotencyKey }) =>
      new Promise((resolve) => setTimeout(() => resolve(ledger.push(idempotencyKey)), 40)),
    reconcile: (_, { idempotencyKey }) => ({ happened: ledger.includes(idempotencyKey) }),
  });
  expect((await crashTest(paying("write", slow))).crashes).toBeGreaterThan(10);
});

it.each([
  ["a write that is called a read", paying("read")],
  ["an idempotent tool that ignores its key", paying("idempotent")],
  ["a reconcile that misses the write", paying("write", () => ({ reconcile: () => ({ happened: false }) }))],
  ["a person who answers without looking", paying("write", undefined, { answer: () => ({ type: "not-happened" }) })],
])("catches %s, and names the crash", async (_, scenario) => {
  await expect(crashTest(scenario)).rejects.toThrow(
    /^With a crash before append 5 \(tool.finished, model.started\): expected/,
  );
});

it("plays follow-ups and the scenario's own answers, and says when one is missing", async () => {
  const scenario = (answer) => () => ({
    agent: {
      name: "a",
      model: scriptedModel(["hello", { calls: [{ name: "ask_person", input: { question: "Which?" } }] }, "ok"]),
      tools: [builtins.askPerson()],
    },
    input: "hi",
    followUps: ["choose"],
    answer,
    assert: ({ history }) => expect(transcript(history).slice(-2)).toEqual(["result: red", "assistant: ok"]),
  });
  await crashTest(scenario(() => ({ type: "reply", value: "red" })));
  await expect(crashTest(scenario())).rejects.toThrow(
    "With no crash: The scenario's answer function must answer this question: Which?",
  );
  await expect(crashTest(scenario()())).rejects.toThrow(/takes a function/);
});
