import { randomUUID } from "node:crypto";
import { memoryStore } from "@agent/infra";
import { expect, it, vi } from "vitest";
import { calling, collect, gate, setUp, toolOf, transcript } from "../harness.fixture.ts";
import { tool, z } from "../index.ts";

/** A run "r" in session "s" that is paused on the calls of its first reply. */
async function paused(script, calls = [["pay", 5]], options = {}) {
  const ran = [];
  const record = (name) => (input) => {
    ran.push(`${name} ${input.n}`);
    return `${name} ${input.n} done`;
  };
  const tools = [
    toolOf("pay", "write", record("pay"), { needsApproval: true }),
    toolOf("mail", "write", record("mail")),
    toolOf("look", "read", record("look")),
  ];
  const world = await setUp([calling(...calls), ...script], { tools, ...options });
  const { interrupts } = await world.run("go", { runId: "r", session: "s" });
  const answer = async (given, at = 0) => (await world.runtime.answer(interrupts[at].id, given)).outcome();
  const lastSeen = () => transcript(world.model.requests.at(-1).messages).at(-1);
  return { ...world, ran, interrupts, answer, lastSeen };
}

const withdrawing =
  (at = 0) =>
  ({ messages }) => {
    const ids = [...JSON.stringify(messages).matchAll(/callId \\"(\w+)/g)].map(([, id]) => id);
    return { calls: [{ name: "withdraw_call", input: { callId: ids[at] } }] };
  };

it("holds a call until it is approved, with no lease, and records who answered and when", async () => {
  const { interrupts, ran, answer, store, runtime } = await paused(["ok"]);
  expect(interrupts).toEqual([
    {
      id: expect.any(String),
      kind: "approval",
      message: "The call to pay needs approval.",
      session: "s",
      runId: "r",
      rootRunId: "r",
      tool: "pay",
      input: { n: 5 },
    },
  ]);
  await vi.waitFor(async () => expect(await store.head("s")).toMatchObject({ leased: false, dueAt: null }));
  expect(ran).toEqual([]);
  expect(await answer({ type: "approve", by: "ops" })).toMatchObject({ status: "done", interrupts: [] });
  expect(ran).toEqual(["pay 5"]);
  const events = await collect((await runtime.get("r")).events());
  expect(events.find(({ type }) => type === "interrupt.answered")).toMatchObject({
    at: expect.stringMatching(/^\d{4}-/),
    data: { interruptId: interrupts[0].id, answer: { type: "approve", by: "ops" } },
  });
});

it("tells the model why a call was denied, and never runs it", async () => {
  const { ran, answer, lastSeen } = await paused(["sorry"]);
  expect((await answer({ type: "deny", reason: "Too much." })).status).toBe("done");
  await expect(answer({ type: "approve" })).rejects.toMatchObject({ code: "already_answered" });
  expect([ran, lastSeen()]).toEqual([[], "error: A person denied this call, so it did not run. The reason: Too much."]);
});

it("runs edited arguments once they are valid, and tells the model of the edit", async () => {
  const { ran, answer, lastSeen } = await paused(["ok"]);
  await expect(answer({ type: "approve", input: { n: "many" } })).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringMatching(/n: .*expected number.*still open/),
  });
  await answer({ type: "approve", input: { n: "3" } });
  await answer({ type: "approve", input: { n: "3" }, by: "another" });
  await expect(answer({ type: "approve" })).rejects.toThrow(/already answered "approve", with other details/);
  expect([ran, lastSeen()]).toEqual([
    ["pay 3"],
    'result: A person changed this call\'s arguments to {"n":3}.\npay 3 done',
  ]);
});

it.each([
  [{ type: "happened" }, "wrong_answer"],
  [{ type: "reply", value: "yes" }, "wrong_answer"],
  [{ type: "yes" }, "invalid_input"],
  [{ type: "approve", input: [1] }, "invalid_input"],
  [{ type: "approve", input: { m: 1 } }, "invalid_input"],
  [{ type: "approve", inputs: { n: 1 } }, "invalid_input"],
])("refuses the answer %j, and changes nothing", async (given, code) => {
  const { answer, store } = await paused([]);
  const { seq } = await store.head("s");
  await expect(answer(given)).rejects.toMatchObject({ code });
  expect((await store.head("s")).seq).toBe(seq);
});

it("asks about all the calls of a reply at once, and leaves the others alone when one is answered", async () => {
  const { interrupts, ran, answer } = await paused(
    ["ok"],
    [
      ["pay", 1],
      ["look", 2],
      ["pay", 3],
      ["mail", 4],
      ["pay", 5],
    ],
  );
  expect([interrupts.map(({ input }) => input.n), ran]).toEqual([[1, 3, 5], ["look 2"]]);
  expect((await answer({ type: "approve" }, 2)).interrupts).toEqual(interrupts.slice(0, 2));
  expect((await answer({ type: "approve" }, 0)).interrupts).toEqual([interrupts[1]]);
  expect(ran).toEqual(["look 2", "pay 1"]);
  await answer({ type: "deny" }, 1);
  expect(ran).toEqual(["look 2", "pay 1", "mail 4", "pay 5"]);
});

it("covers one call only: the same one later asks again, and twice in a reply runs once", async () => {
  const { interrupts, ran, answer, lastSeen } = await paused(
    [calling(["pay", 5])],
    [
      ["pay", 5],
      ["pay", 5],
    ],
  );
  expect(interrupts).toHaveLength(1);
  const again = await answer({ type: "approve" });
  expect([again.status, again.interrupts[0].id === interrupts[0].id, ran]).toEqual(["paused", false, ["pay 5"]]);
  expect(lastSeen()).toMatch(/Already pending/);
});

it.each([
  ["a rule that says no", ({ n }) => n > 5, undefined, "done"],
  ["an async rule on the run's data", async (_, { data }) => data.strict, undefined, "paused"],
  ["a rule that throws", () => Promise.reject(new Error("no policy")), undefined, "paused"],
  ["a rule that returns nothing", () => {}, undefined, "paused"],
  ["an agent that lifts the tool's rule", true, { pay: false }, "done"],
  ["an agent that adds a rule", undefined, { pay: ({ n }) => n === 5 }, "paused"],
])("follows %s", async (_, needsApproval, approvals, status) => {
  const pay = vi.fn();
  const { run } = await setUp([calling(["pay", 5]), "ok"], {
    tools: [toolOf("pay", "write", pay, { needsApproval })],
    approvals,
  });
  expect([(await run("go", { data: { strict: true } })).status, pay.mock.calls.length]).toEqual([
    status,
    status === "done" ? 1 : 0,
  ]);
});

it("refuses approvals for a tool that the agent does not have, and a tool with the reserved name", async () => {
  const named = (name) => [toolOf(name, "write", () => "")];
  await expect(setUp([], { tools: named("pay"), approvals: { pai: true } })).rejects.toThrow(/"pai".*\(pay\)/);
  await expect(setUp([], { tools: named("withdraw_call") })).rejects.toThrow(/Rename it/);
});

it("shows the arguments that will run, even defaults that differ in every process, but no credential", async () => {
  const store = memoryStore();
  const execute = vi.fn();
  const deploy = (script, input) =>
    setUp(
      script,
      { tools: [tool({ name: "pay", description: "", input, needsApproval: true, execute })] },
      { store, secrets: ["sk-very-secret"] },
    );
  const schema = () =>
    z.object({
      n: z.int(),
      unit: z.string().default("cents"),
      id: z.string().default(randomUUID),
      at: z.string().default(() => new Date().toISOString()),
    });
  const call = { calls: [{ name: "pay", input: { n: "5", note: "only a test" } }] };
  const [{ id, input }] = (await (await deploy([call], schema())).run()).interrupts;
  expect(input).toEqual({ n: 5, unit: "cents", id: expect.any(String), at: expect.any(String) });
  await new Promise((resolve) => setTimeout(resolve, 5));
  await (await (await deploy(["ok"], schema())).runtime.answer(id, { type: "approve" })).outcome();
  expect(execute.mock.calls.map(([given]) => given)).toEqual([input]);

  const { run, runtime } = await deploy(
    [call, "ok"],
    z.object({ n: z.int(), key: z.string().default("sk-very-secret") }),
  );
  const [second] = (await run()).interrupts;
  await expect(runtime.answer(second.id, { type: "approve", input: { n: 1, key: "sk-very-secret" } })).rejects.toThrow(
    /credential/,
  );
  await (await runtime.answer(second.id, { type: "approve" })).outcome();
  expect(execute.mock.calls[1][0]).toEqual({ n: 5, key: "sk-very-secret" });
});

it("goes on with the conversation meanwhile, and gives the result later as a notice", async () => {
  const { run, answer, ran, runtime, model } = await paused([calling(["pay", 5]), "still waiting", "it is paid"]);
  expect((await run("any news?", { session: "s" })).output).toBe("still waiting");
  expect(await answer({ type: "approve" })).toMatchObject({ runId: "r", output: "it is paid" });
  expect(ran).toEqual(["pay 5"]);
  expect(transcript(await runtime.history("s")).slice(2)).toEqual([
    expect.stringMatching(/^result: Pending/),
    "user: any news?",
    'assistant: pay{"n":5}',
    expect.stringMatching(/^error: Already pending/),
    "assistant: still waiting",
    expect.stringMatching(/^user: \[Tool data.*\npay 5 done$/),
    "assistant: it is paid",
  ]);
  expect(model.requests.map(({ tools }) => tools.at(-1).name)).toEqual(["look", ...Array(3).fill("withdraw_call")]);
});

it("tells the model the result of one pending call while another still waits", async () => {
  const { run, answer, runtime } = await paused(
    ["waiting", "one is paid", "both are"],
    [
      ["pay", 1],
      ["pay", 2],
    ],
  );
  await run("news?", { session: "s" });
  await answer({ type: "approve" }, 0);
  await run("and now?", { session: "s" });
  await answer({ type: "approve" }, 1);
  expect(transcript(await runtime.history("s")).slice(6)).toEqual([
    expect.stringMatching(/^user: \[Tool data.*\npay 1 done$/),
    "user: and now?",
    "assistant: one is paid",
    expect.stringMatching(/^user: \[Tool data.*\npay 2 done$/),
    "assistant: both are",
  ]);
});

it("prepares each call a bounded number of times, in whatever order it is approved", async () => {
  const numbers = Array.from({ length: 20 }, (_, n) => n);
  const { answer, store, ran } = await paused(
    ["ok"],
    numbers.map((n) => ["pay", n]),
  );
  for (const at of numbers.toReversed()) await answer({ type: "approve" }, at);
  expect(ran).toEqual(numbers.map((n) => `pay ${n}`));
  expect((await store.read("s", 0)).filter((text) => text.includes('"tool.prepared"')).length).toBeLessThanOrEqual(
    3 * 20,
  );
});

it("stores an answer at once while another run is going, and runs it before queued inputs", async () => {
  const [asked, reply] = [gate(), gate()];
  const slow = () => {
    asked.open();
    return reply.opened;
  };
  const { start, runtime, interrupts, ran } = await paused([slow, "for r", "for three"]);
  await start("two", { session: "s" });
  await asked.opened;
  const third = await start("three", { session: "s" });
  const first = await runtime.answer(interrupts[0].id, { type: "approve" });
  expect([await runtime.interrupts(), ran]).toEqual([[], []]);
  reply.open("for two");
  expect([(await first.outcome()).output, (await third.outcome()).output]).toEqual(["for r", "for three"]);
});

it("lets the model withdraw a pending call, which ends its run and refuses a later approval", async () => {
  const { run, answer, ran, runtime, lastSeen, model } = await paused([withdrawing(), "withdrawn"]);
  await run("never mind", { session: "s" });
  expect(lastSeen()).toBe("result: Withdrawn: the pay call will not run.");
  await expect(answer({ type: "approve" })).rejects.toMatchObject({ code: "withdrawn" });
  expect([ran, await runtime.interrupts(), (await (await runtime.get("r")).outcome()).status]).toEqual([
    [],
    [],
    "cancelled",
  ]);
  model.assertDone();
});

it("withdraws one call of several, even one that is approved but has not run", async () => {
  const { run, answer, ran } = await paused(
    [withdrawing(1), "withdrawn", "ok"],
    [
      ["pay", 1],
      ["pay", 2],
    ],
  );
  await answer({ type: "approve" }, 1);
  await run("not the second", { session: "s" });
  expect([(await answer({ type: "approve" }, 0)).status, ran]).toEqual(["done", ["pay 1"]]);
});

it("lists the pending calls for a model that names another", async () => {
  const { run, lastSeen, runtime } = await paused([withdrawing(7), "hm"]);
  await run("never mind", { session: "s" });
  expect([lastSeen(), (await runtime.interrupts()).length]).toEqual([
    expect.stringMatching(/pending calls are: \w+ \(pay\)/),
    1,
  ]);
});

it("withdraws an approval when its run is cancelled", async () => {
  const { runtime, answer, ran } = await paused([]);
  expect(await (await runtime.cancel("r")).outcome()).toMatchObject({ status: "cancelled", interrupts: [] });
  await expect(answer({ type: "approve" })).rejects.toMatchObject({ code: "withdrawn" });
  expect([ran, await runtime.interrupts()]).toEqual([[], []]);
});
