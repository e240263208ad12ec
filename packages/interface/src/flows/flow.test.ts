import { memoryStore } from "@agent/infra";
import { describe, expect, it, vi } from "vitest";
import { toolOf } from "../harness.fixture.ts";
import { flow, pipeline, supervisor, z } from "../index.ts";
import { askingAll, launch, saying, using } from "../team.fixture.ts";

const flowOf = (run, options = {}) => flow({ name: "f", run, retry: { baseMs: 1 }, ...options });
const read = { effect: "read" };
const reply = async (runtime, { interrupts }, value) =>
  (await runtime.answer(interrupts[0].id, { type: "reply", value })).outcome();

describe("a flow", () => {
  it("gives a step's value as JSON does, the first time too", async () => {
    const values = [new Date(0), undefined, null, "", "7", 0, false, { a: undefined }];
    const { output } = await flowOf(async (_, ctx) => {
      const got = await Promise.all(values.map((value, at) => ctx.step(`s${at}`, () => value, read)));
      return got.map((value) => `${typeof value} ${JSON.stringify(value)}`);
    }).run("go");
    expect(output).toEqual([
      'string "1970-01-01T00:00:00.000Z"',
      "undefined undefined",
      "object null",
      'string ""',
      'string "7"',
      "number 0",
      "boolean false",
      "object {}",
    ]);
  });

  it.each([
    ["it has no JSON form (Response)", () => new Response("x")],
    ['"late" has no JSON form (Promise)', () => ({ late: Promise.resolve(1) })],
    ['"0" has no JSON form (Error)', () => [new Error("x")]],
    ["it has no JSON form (symbol)", () => Symbol("x")],
    ["it has no JSON form (Map)", () => new Map()],
    ["it has no JSON form (NaN)", () => Number.NaN],
  ])("refuses a value that JSON would lose: %s", async (message, make) => {
    await expect(flowOf((_, ctx) => ctx.step("s", make, read)).run("go")).rejects.toThrow(message);
    await expect(flowOf(make).run("go")).rejects.toThrow(message);
  });

  it("gives a secret back redacted, in a number too, and keeps the rest", async () => {
    const value = { text: 'say "4711081542"', number: 4711081542, within: -14711081542.5, other: [true, 7] };
    const stepping = flowOf((_, ctx) => ctx.step("s", () => value, read));
    const { output } = await (await launch(stepping, { secrets: ["4711081542"] })).run();
    expect(output).toEqual({ text: 'say "[redacted]"', number: "[redacted]", within: "[redacted]", other: [true, 7] });
  });

  it("passes a value to a child flow as it is, and to an agent as JSON", async () => {
    const inner = flow({ name: "inner", run: (input) => input.n + 1 });
    const echo = saying("echo", (task) => task);
    const { output } = await flowOf(async (_, ctx) => [
      await ctx.run("a", inner, { n: 1 }),
      await ctx.run("b", echo, { n: 1 }),
    ]).run("go");
    expect(output).toEqual([2, '{"n":1}']);
  });

  it.each([[null], [""], [" "], [[]], [[{ role: "admin", content: "x" }]], [[{ role: "assistant", content: "x" }]]])(
    "passes even %j to a child flow as it is",
    async (value) => {
      const inner = flow({ name: "inner", run: (input) => ({ input }) });
      const outers = [
        flowOf((_, ctx) => ctx.run("made", inner, value)),
        flowOf((_, ctx) => ctx.run("named", "inner", value), { agents: [inner] }),
        pipeline({ name: "p", agents: [flowOf(() => value), inner] }),
      ];
      for (const outer of outers) expect((await outer.run("go")).output).toEqual({ input: value });
    },
  );

  it("refuses to give an agent empty text, and gives it null as JSON", async () => {
    const echo = saying("echo", (task) => task);
    const giving = (value) => flowOf((_, ctx) => ctx.run("a", echo, value)).run("go");
    await expect(giving("")).rejects.toThrow(/is empty/);
    expect((await giving(null)).output).toBe("null");
  });
});

describe("an agent that a flow makes", () => {
  function tenants() {
    const paid = [];
    const paying = flowOf((tenant, ctx) => {
      const pay = toolOf("pay", "write", ({ n }) => `${paid.push([tenant, n])}`, { needsApproval: true });
      const payer = using("payer", pay, () => ({ n: 5 }));
      return ctx.run("pay", supervisor({ name: "boss", model: askingAll("payer"), workers: [payer] }), "go");
    });
    return { paid, paying };
  }

  it("is that run's own, across a pause, and cannot be started by name", async () => {
    const { paid, paying } = tenants();
    const { run, approve, runtime } = await launch(paying);
    const paused = await Promise.all([run("acme"), run("globex")]);
    for (const one of paused) expect((await approve(one)).status).toBe("done");
    expect(paid).toEqual([
      ["acme", 5],
      ["globex", 5],
    ]);
    await expect(runtime.start("payer", "go")).rejects.toMatchObject({ code: "unknown_agent" });
  });
});

describe("a pause", () => {
  it("is seen by no catch or finally, and after a restart no step runs again", async () => {
    const [store, seen, charge] = [memoryStore(), [], vi.fn(() => "charged")];
    const asking = flowOf(async (_, ctx) => {
      const first = await ctx.step("charge", charge);
      try {
        return [first, await ctx.ask("size", "Which size?", { schema: z.object({ size: z.int() }) })];
      } catch {
        seen.push("catch");
      } finally {
        seen.push("finally");
      }
    });
    const before = await launch(asking, { store });
    const paused = await before.run();
    expect(paused.interrupts).toMatchObject([{ kind: "question", message: "Which size?", schema: { type: "object" } }]);
    await before.runtime.close();
    expect(seen).toEqual([]);

    const { runtime } = await launch(asking, { store });
    await expect(reply(runtime, paused, { size: "large" })).rejects.toThrow(/size/);
    expect(await reply(runtime, paused, { size: 3 })).toMatchObject({ output: ["charged", { size: 3 }] });
    expect(charge).toHaveBeenCalledOnce();
    expect(seen).toEqual(["finally"]);
  });

  it("asks again after a reply that only the schema's own code refuses", async () => {
    const schema = z.number().refine((n) => n % 2 === 0, "it must be even");
    const { run, runtime } = await launch(flowOf((_, ctx) => ctx.ask("n", "How many?", { schema })));
    const again = await reply(runtime, await reply(runtime, await run(), 3), 5);
    expect(again.interrupts).toMatchObject([{ message: "How many?\nThe last reply did not fit: it must be even" }]);
    expect(await reply(runtime, again, 4)).toMatchObject({ status: "done", output: 4 });
  });

  it("holds a step for approval, and a denial is an error that the flow can catch", async () => {
    const pay = vi.fn(() => "paid");
    const { run, runtime, approve } = await launch(
      flowOf((_, ctx) => ctx.step("pay", pay, { needsApproval: true, input: { cents: 5 } }).catch(({ code }) => code)),
    );
    const paused = await run();
    expect(paused.interrupts).toMatchObject([{ kind: "approval", tool: "pay", input: { cents: 5 } }]);
    const denied = await (await runtime.answer(paused.interrupts[0].id, { type: "deny" })).outcome();
    expect(denied).toMatchObject({ output: "denied" });
    expect(pay).not.toHaveBeenCalled();
    expect(await approve(await run())).toMatchObject({ output: "paid" });
  });
});

describe("a sleep", () => {
  it("can bound a wait for a person, whose question is then closed", async () => {
    const { run, runtime } = await launch(
      flowOf((_, ctx) => Promise.race([ctx.ask("q", "Sure?"), ctx.sleep("limit", 5).then(() => "no reply")])),
    );
    expect(await run()).toMatchObject({ output: "no reply", interrupts: [] });
    expect(await runtime.interrupts()).toEqual([]);
  });
});

describe("a failure", () => {
  it("of a child on its step's limits is resumed with those that the step now gives", async () => {
    const look = vi.fn(() => "seen");
    const child = using("child", toolOf("look", "read", look));
    let steps = 1;
    const { run, resume } = await launch(flowOf((_, ctx) => ctx.run("c", child, "go", { limits: { steps } })));
    const failed = await run();
    expect(failed.error.message).toContain("(steps=1). Raise it where it is set, then resume.");
    steps = 2;
    expect(await resume(failed)).toMatchObject({ output: "seen", usage: { modelCalls: 2 } });
    expect(look).toHaveBeenCalledTimes(1);
  });

  it.each([
    ["flow_threw", () => JSON.parse("{")],
    ["duplicate_step", (_, ctx) => Promise.all([1, 2].map(() => ctx.step("s", () => 1).catch(() => 0)))],
    ["invalid_input", (_, ctx) => ctx.step("s", () => 1, { efect: "read" })],
    ["unknown_agent", (_, ctx) => ctx.run("s", "nobody", "go")],
  ])("is reported as %s", async (code, body) => {
    await expect(flowOf(body).run("go")).rejects.toMatchObject({ code });
  });

  it.each([
    ["step", (ctx) => ctx.step(() => 1)],
    ["run", (ctx) => ctx.run(saying("a", "x"), "go")],
    ["sleep", (ctx) => ctx.sleep(5)],
  ])("says that the name comes first, when %s is given none", async (_, use) => {
    await expect(flowOf((_, ctx) => use(ctx)).run("go")).rejects.toThrow(/name, its first argument, in flow "f"/);
  });

  it("names a step that is inside another", async () => {
    const nested = flowOf((_, ctx) => ctx.step("outer", () => ctx.step("inner", () => 1), read));
    await expect(nested.run("go")).rejects.toThrow(/"inner" is inside another step/);
  });

  it("also where the outer step has awaited something first", async () => {
    const work = (ctx) => () => Promise.resolve().then(() => ctx.step("inner", () => 1));
    await expect(flowOf((_, ctx) => ctx.step("outer", work(ctx), read)).run("go")).rejects.toThrow(
      /"inner" is inside another step/,
    );
  });
});

describe("changed code", () => {
  const asking = (first) =>
    flowOf(async (_, ctx) => {
      await first(ctx);
      return ctx.ask("q", "Sure?");
    });
  const original = (work) => asking((ctx) => ctx.step("a", work, { input: 1 }));

  it.each([
    ["another input", (ctx, work) => ctx.step("a", work, { input: 2 })],
    ["another kind", (ctx) => ctx.sleep("a", 1)],
    ["another name", (ctx, work) => ctx.step("b", work, { input: 1 })],
    ["no such step", () => {}],
  ])("with %s fails with flow_changed, runs nothing, and resumes once it is put back", async (_, changed) => {
    const [store, work] = [memoryStore(), vi.fn()];
    const paused = await (await launch(original(work), { store })).run();
    const next = await launch(
      asking((ctx) => changed(ctx, work)),
      { store, sweepMs: false },
    );
    const failed = await reply(next.runtime, paused, "yes");
    expect(failed).toMatchObject({ error: { code: "flow_changed", message: expect.stringContaining('"a"') } });
    await next.runtime.close();
    expect(await (await launch(original(work), { store })).resume(failed)).toMatchObject({ output: "yes" });
    expect(work).toHaveBeenCalledOnce();
  });
});

it("runs a step that is a generator to its end, and stores its last value", async () => {
  const sent = [];
  async function* send() {
    yield "working";
    sent.push("mail");
    yield "sent";
  }
  const outcome = await flow({ name: "f", run: (_, ctx) => ctx.step("send", send) }).run("go");
  expect([outcome.output, sent]).toEqual(["sent", ["mail"]]);
});
