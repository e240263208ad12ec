import { describe, expect, it, vi } from "vitest";
import {
  calling,
  clock,
  collect,
  fakeStore,
  gate,
  pass,
  settle,
  setUp,
  takes,
  toolOf,
  transcript,
} from "../../harness.fixture.ts";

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
  await settle();
  expect(await store.head("s")).toMatchObject({ leased: false, dueAt: null });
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
    message: expect.stringMatching(/n: .*expected number[^.]*\. Interrupt \S+ is still open/),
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

  [{ type: "approve", input: { m: 1 } }, "invalid_input"],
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

it.each([
  ["an answer", (runtime, id) => runtime.answer(id, { type: "deny" }), "interrupt.answered"],
  ["a withdrawal", (runtime) => runtime.cancel("r"), "interrupt.closed"],
])("syncs %s, so that a power cut cannot open the approval again", async (_, act, type) => {
  const { runtime, store, interrupts } = await paused(["ok"]);
  const append = vi.spyOn(store, "append");
  await (await act(runtime, interrupts[0].id)).outcome();
  const batches = append.mock.calls.map(([, batch]) => batch);
  expect(batches.filter(({ events }) => events.join().includes(`"${type}"`))).toMatchObject([{ sync: true }]);
});

describe("after a deploy", () => {
  /** A run paused under one version of `pay`, and a runtime with the next. */
  async function deploy(change, script = ["ok"], { before = {}, agent = {} } = {}) {
    const store = fakeStore();
    const pay = vi.fn(() => "paid");
    const old = await setUp(
      [calling(["pay", 5])],
      { tools: [toolOf("pay", "write", pay, { needsApproval: true, ...before })] },
      { store },
    );
    const [interrupt] = (await old.run("go", { runId: "r", session: "s" })).interrupts;
    await old.runtime.close();
    const next = await setUp(
      script,
      { tools: [toolOf("pay", "write", pay, { needsApproval: true, ...change })], ...agent },
      { store },
    );
    const answer = async (id, given = { type: "approve" }) => (await next.runtime.answer(id, given)).outcome();
    return { ...next, pay, interrupt, answer };
  }

  it.each([
    ["description", { description: "Pays dollars." }],
    ["schema", takes({ n: "number" })],
    ["version", { version: "2" }],
    ["version, and its rule is lifted", { version: "2", needsApproval: false }],
  ])("runs nothing on an approval from before the tool changed its %s, and asks again", async (_, change) => {
    const { runtime, store, pay, interrupt, answer } = await deploy(change);
    const { seq } = await store.head("s");
    expect(await runtime.check()).toEqual([
      {
        runId: "r",
        session: "s",
        agent: "a",
        status: "paused",
        verdict: "needs-approval",
        reasons: [expect.stringMatching(/^pay \{"n":5\}.*has changed/)],
      },
    ]);
    expect((await store.head("s")).seq).toBe(seq);

    const { status, interrupts } = await answer(interrupt.id);
    expect([status, interrupts.length, interrupts[0].id === interrupt.id]).toEqual(["paused", 1, false]);
    expect(interrupts[0].message).toMatch(/tool has changed/);
    expect((await answer(interrupt.id)).interrupts).toEqual(interrupts);
    expect(pay).not.toHaveBeenCalled();
    expect((await runtime.check())[0].verdict).toBe("resumes");
    expect((await answer(interrupts[0].id)).status).toBe("done");
    expect([pay.mock.calls.length, await runtime.check()]).toEqual([1, []]);
  });

  it("keeps an approval across a change of code, timeout or instructions", async () => {
    const { runtime, interrupt, answer } = await deploy({ timeoutMs: 999, execute: () => "new code" }, ["ok"], {
      agent: { instructions: "New." },
    });
    expect(await runtime.check()).toMatchObject([{ verdict: "resumes", reasons: [] }]);
    expect((await answer(interrupt.id)).status).toBe("done");
  });

  it.each([
    [{ name: "refund" }, /no tool named "pay"/],
    [takes({ dollars: "number" }), /dollars: /],
  ])("tells the model when an approved call no longer fits any tool (%#)", async (change, problem) => {
    const { runtime, model, pay, interrupt, answer } = await deploy(change);
    expect(await runtime.check()).toMatchObject([
      { verdict: "cannot-continue", reasons: [expect.stringMatching(problem)] },
    ]);
    await answer(interrupt.id);
    expect([pay.mock.calls, transcript(model.requests[0].messages).at(-1)]).toEqual([
      [],
      expect.stringMatching(problem),
    ]);
  });

  it.each([
    [{ name: "b" }, /no agent "a"/],
    [{ instructions: ({ data }) => data.name }, /instructions of agent "a" failed/],
  ])("finds a run whose agent cannot take it up (%#)", async (agent, reason) => {
    const { runtime } = await deploy({}, [], { agent });
    expect(await runtime.check()).toMatchObject([
      { verdict: "cannot-continue", reasons: [expect.stringMatching(reason)] },
    ]);
  });

  it("finds a journal that a newer Belay wrote", async () => {
    const { runtime, store } = await deploy({});
    await store.append("s", { expectedSeq: (await store.head("s")).seq, events: ['{"v":99}'], dueAt: null });
    expect(await runtime.check()).toMatchObject([
      { verdict: "cannot-continue", reasons: [expect.stringMatching(/newer Belay/)] },
    ]);
  });

  it("asks before retrying a write under a changed tool, though it never needed approval", async () => {
    const before = {
      needsApproval: false,
      timeoutMs: 1,
      execute: (_, { signal }) => new Promise((_, reject) => signal.addEventListener("abort", reject)),
    };
    const { runtime, pay, interrupt, answer } = await deploy({ needsApproval: false, version: "2" }, [], { before });
    expect((await runtime.check())[0].verdict).toBe("needs-approval");
    expect([(await answer(interrupt.id, { type: "not-happened" })).interrupts[0].kind, pay.mock.calls]).toEqual([
      "approval",
      [],
    ]);
  });

  it("asks again when a registry swaps the tool between the approval and the call", async () => {
    const [started, finish] = [gate(), gate()];
    const pay = vi.fn();
    const slow = toolOf(
      "slow",
      "write",
      () => {
        started.open();
        return finish.opened;
      },
      { needsApproval: true },
    );
    let tools = [slow, toolOf("pay", "write", pay, { needsApproval: true })];
    const registry = { list: () => tools, get: (name) => tools.find((one) => one.name === name) };
    const { run, runtime } = await setUp([calling("slow", "pay")], { tools: registry });
    const { interrupts } = await run();
    await (await runtime.answer(interrupts[1].id, { type: "approve" })).outcome();
    const handle = await runtime.answer(interrupts[0].id, { type: "approve" });
    await started.opened;
    tools = [slow, toolOf("pay", "write", pay, { version: "2" })];
    finish.open();
    expect([(await handle.outcome()).interrupts[0].message, pay.mock.calls]).toEqual([
      expect.stringMatching(/tool has changed/),
      [],
    ]);
  });

  it("asks again when only the schema's transform has changed, and shows what it gives", async () => {
    const { runtime, pay, interrupt, answer } = await deploy({
      validate: ({ n }) => ({ ok: true, value: { n: n * 100 } }),
    });
    expect((await runtime.check())[0].verdict).toBe("needs-approval");
    const [again] = (await answer(interrupt.id)).interrupts;
    expect([again.message, pay.mock.calls]).toEqual([expect.stringContaining('into {"n":500}'), []]);
    expect((await answer(again.id)).status).toBe("done");
  });

  it("does not ask for ever about a transform that reads the clock", async () => {
    const stamped = { validate: ({ n }) => ({ ok: true, value: { cents: n, at: clock().now() } }) };
    const { interrupt, answer } = await deploy(stamped, ["ok"], { before: stamped });
    await pass(1000);
    const [again] = (await answer(interrupt.id)).interrupts;
    await pass(1000);
    expect((await answer(again.id)).status).toBe("done");
  });

  it("still knows a pending call after the tool gains a key", async () => {
    const { run, model } = await deploy({ key: ({ n }) => `order ${n}` }, [calling(["pay", 5]), "ok"]);
    await run("again", { session: "s" });
    expect(transcript(model.requests[1].messages).at(-1)).toMatch(/Already pending/);
  });
});
