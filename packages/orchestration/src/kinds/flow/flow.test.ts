import { ToolError } from "@agent/contracts";
import { describe, expect, it, vi } from "vitest";
import {
  agent,
  askingAll,
  clock,
  collect,
  fakeStore,
  flow,
  gate,
  launch,
  pass,
  saying,
  scriptedModel,
  settle,
  toolOf,
  transcript,
  untilAborted,
  using,
} from "../../harness.fixture.ts";

const flowOf = (run, options = {}) => flow({ name: "f", run, retry: { baseMs: 1 }, ...options });
const read = { effect: "read" };
const reply = async (runtime, { interrupts }, value) =>
  (await runtime.answer(interrupts[0].id, { type: "reply", value })).outcome();

describe("a flow", () => {
  it("branches, loops and runs children, and gives what its function returns", async () => {
    const loud = saying("loud", (task) => task.toUpperCase());
    const { output, usage } = await flowOf(async (input, ctx) => {
      const words = await ctx.step("split", () => input.split(" "), read);
      const all = [];
      for (const [at, word] of words.entries())
        all.push(word.length > 1 ? await ctx.run(`word ${at}`, loud, word) : word);
      return { all, data: ctx.data };
    }).run("ab c de", { data: { tier: 1 } });
    expect(output).toEqual({ all: ["AB", "c", "DE"], data: { tier: 1 } });
    expect(usage.modelCalls).toBe(2);
  });

  it("runs parallel steps at the same time", async () => {
    const [first, second] = [gate(), gate()];
    const meet = (mine, other, value) => () => {
      mine.open();
      return other.opened.then(() => value);
    };
    const { output } = await flowOf((_, ctx) =>
      Promise.all([ctx.step("a", meet(first, second, 1)), ctx.step("b", meet(second, first, 2))]),
    ).run("go");
    expect(output).toEqual([1, 2]);
  });

  it("gives a secret back redacted, in a number too, and keeps the rest", async () => {
    const value = { text: 'say "4711081542"', number: 4711081542, within: -14711081542.5, other: [true, 7] };
    const stepping = flowOf((_, ctx) => ctx.step("s", () => value, read));
    const { output } = await (await launch(stepping, { secrets: ["4711081542"] })).run();
    expect(output).toEqual({ text: 'say "[redacted]"', number: "[redacted]", within: "[redacted]", other: [true, 7] });
  });

  it("keeps a large value whole", async () => {
    const big = "x".repeat(200_000);
    const echo = saying("echo", big);
    const { output } = await flowOf(async (_, ctx) => [
      (await ctx.step("big", () => ({ big }), read)).big.length,
      (await ctx.run("child", echo, "go")).length,
    ]).run("go");
    expect(output).toEqual([200_000, 200_000]);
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

  it("adds only its input and output to the conversation, which a forwarded child sees", async () => {
    const inner = saying("inner", "fine");
    const { run, runtime } = await launch(flowOf(async (_, ctx) => `${await ctx.forward("c", inner)}!`));
    await run("one", { session: "s" });
    await run("two", { session: "s" });
    const expected = ["user: one", "assistant: fine!", "user: two", "assistant: fine!"];
    expect(transcript(await runtime.history("s"))).toEqual(expected);
    expect(transcript(inner.model.requests[1].messages)).toEqual(expected.slice(0, 3));
  });

  it("reports its children's events with their parent", async () => {
    const { start } = await launch(flowOf((_, ctx) => ctx.run("c", saying("inner", "a b"), "go")));
    const run = await start();
    const events = await collect(run.events());
    const child = events.filter(({ runId }) => runId !== run.id);
    expect(child.map(({ type }) => type)).toEqual([
      "run.queued",
      "run.started",
      "model.started",
      "text.delta",
      "text.delta",
      "model.finished",
      "run.finished",
    ]);
    expect(new Set(child.map(({ parentRunId }) => parentRunId))).toEqual(new Set([run.id]));
    expect(events.at(-1)).toMatchObject({ type: "run.finished", runId: run.id });
  });
});

describe("an agent that a flow makes", () => {
  function tenants() {
    const paid = [];
    const paying = flowOf((tenant, ctx) => {
      const pay = toolOf("pay", "write", ({ n }) => `${paid.push([tenant, n])}`, { needsApproval: true });
      const payer = using("payer", pay, () => ({ n: 5 }));
      return ctx.run("pay", agent({ name: "boss", model: askingAll("payer"), workers: [payer] }), "go");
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

  it.each([
    ["runs an edited call", { n: 3 }, "done", [["acme", 3]]],
    ["runs no edit that does not fit", { n: "many" }, "done", []],
    ["asks again about an edit that the schema changes", { m: 3 }, "paused", []],
  ])("%s", async (_, input, status, expected) => {
    const { paid, paying } = tenants();
    const { run, runtime } = await launch(paying);
    const [{ id }] = (await run("acme")).interrupts;
    expect((await (await runtime.answer(id, { type: "approve", input })).outcome()).status).toBe(status);
    expect(paid).toEqual(expected);
  });
});

describe("a pause", () => {
  it("is seen by no catch or finally, and after a restart no step runs again", async () => {
    const [store, seen, charge] = [fakeStore(), [], vi.fn(() => "charged")];
    const asking = flowOf(async (_, ctx) => {
      const first = await ctx.step("charge", charge);
      try {
        return [first, await ctx.ask("size", "Which size?")];
      } catch {
        seen.push("catch");
      } finally {
        seen.push("finally");
      }
    });
    const before = await launch(asking, { store });
    const paused = await before.run();
    expect(paused.interrupts).toMatchObject([{ kind: "question", message: "Which size?" }]);
    await before.runtime.close();
    expect(seen).toEqual([]);

    const { runtime } = await launch(asking, { store });

    expect(await reply(runtime, paused, { size: 3 })).toMatchObject({ output: ["charged", { size: 3 }] });
    expect(charge).toHaveBeenCalledOnce();
    expect(seen).toEqual(["finally"]);
  });

  it("replays a race as it went", async () => {
    const slow = gate();
    const { run, runtime } = await launch(
      flowOf(async (_, ctx) => {
        const steps = [ctx.step("slow", () => slow.opened.then(() => "slow")), ctx.step("fast", () => "fast")];
        const winner = await Promise.race(steps);
        slow.open();
        await Promise.all(steps);
        await ctx.ask("go on", `${winner} won. Go on?`);
        return winner;
      }),
    );
    expect(await reply(runtime, await run(), "yes")).toMatchObject({ output: "fast" });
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

  it("refuses an edit of a step's input, which its code would never see", async () => {
    const { run, runtime } = await launch(
      flowOf((_, ctx) => ctx.step("pay", () => "paid", { needsApproval: true, input: { cents: 5 } })),
    );
    const [{ id }] = (await run()).interrupts;
    await expect(runtime.answer(id, { type: "approve", input: { cents: 1 } })).rejects.toThrow(/cannot be edited/);
  });

  it("lets the conversation go on meanwhile", async () => {
    const { run, runtime } = await launch(flowOf((input, ctx) => (input === "ask" ? ctx.ask("q", "Sure?") : "hello")));
    const paused = await run("ask", { session: "s" });
    expect(await run("other", { session: "s" })).toMatchObject({ output: "hello" });
    expect(await reply(runtime, paused, "yes")).toMatchObject({ output: "yes" });
  });
});

describe("a sleep", () => {
  it("survives a restart, and ends unasked at its time", async () => {
    const [store, after] = [fakeStore(), vi.fn(() => "sent")];
    const waiting = flowOf(async (_, ctx) => {
      await ctx.sleep("wait", 3_600_000);
      return ctx.step("send", after);
    });
    const before = await launch(waiting, { store });
    const wakesAt = new Date(clock().now() + 3_600_000).toISOString();
    const paused = await before.run();
    expect(paused).toMatchObject({ status: "paused", interrupts: [], wakesAt });
    await before.runtime.close();

    const { runtime } = await launch(waiting, { store, sweepMs: 30_000 });
    await pass(3_599_000);
    expect(after).not.toHaveBeenCalled();
    await pass(1_000);
    await pass(0);
    expect(await (await runtime.get(paused.runId)).outcome()).toMatchObject({ output: "sent" });
  });

  it("keeps its run going if it is short", async () => {
    const { output } = await flowOf((_, ctx) => ctx.sleep("nap", 5).then(() => "awake")).run("go");
    expect(output).toBe("awake");
  });

  it("can bound a wait for a person, whose question is then closed", async () => {
    const { run, runtime } = await launch(
      flowOf((_, ctx) => Promise.race([ctx.ask("q", "Sure?"), ctx.sleep("limit", 5).then(() => "no reply")])),
    );
    expect(await run()).toMatchObject({ output: "no reply", interrupts: [] });
    expect(await runtime.interrupts()).toEqual([]);
  });
});

describe("a failure", () => {
  it("of a read step is retried if it is transient", async () => {
    const work = vi
      .fn()
      .mockRejectedValueOnce(new ToolError("busy", { class: "transient" }))
      .mockReturnValue(1);
    expect((await flowOf((_, ctx) => ctx.step("s", work, read)).run("go")).output).toBe(1);
  });

  it("that the flow does not catch fails it, and resuming tries only that step again", async () => {
    const [first, second] = [vi.fn(() => 1), vi.fn().mockRejectedValueOnce(new ToolError("down")).mockReturnValue(2)];
    const { run, resume } = await launch(
      flowOf(async (_, ctx) => [await ctx.step("a", first), await ctx.step("b", second)]),
    );
    const failed = await run();
    expect(failed).toMatchObject({ status: "failed", error: { message: expect.stringMatching(/"b" failed: down/) } });
    expect(await resume(failed)).toMatchObject({ output: [1, 2] });
    expect(first).toHaveBeenCalledOnce();
  });

  it("of a write that may have happened is not retried on resuming without a decision", async () => {
    const pay = vi.fn().mockRejectedValueOnce(new Error("socket closed")).mockReturnValue("paid");
    const { run, resume } = await launch(flowOf((_, ctx) => ctx.step("pay", pay)));
    expect(await resume(await run())).toMatchObject({ status: "paused", interrupts: [{ kind: "unknown-outcome" }] });
    expect(pay).toHaveBeenCalledOnce();
  });

  it("of a child is resumed where it stopped", async () => {
    const model = scriptedModel([{ calls: [{ name: "missing" }] }, new Error("refused"), "fine"]);
    const inner = agent({ name: "inner", model, retry: { attempts: 1 } });
    const { run, resume } = await launch(flowOf((_, ctx) => ctx.run("c", inner, "go")));
    const failed = await run();
    expect(failed.status).toBe("failed");
    expect(await resume(failed)).toMatchObject({ output: "fine" });
    expect(model.requests[2].messages).toEqual(model.requests[1].messages);
  });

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

  it("that the flow caught stays a failure when a later one is resumed", async () => {
    const optional = vi.fn().mockRejectedValueOnce(new ToolError("no")).mockReturnValue("late");
    const needed = vi.fn().mockRejectedValueOnce(new ToolError("no")).mockReturnValue("yes");
    const { run, resume } = await launch(
      flowOf(async (_, ctx) => [await ctx.step("a", optional).catch(() => "without"), await ctx.step("b", needed)]),
    );
    expect(await resume(await run())).toMatchObject({ output: ["without", "yes"] });
  });

  it.each([
    ["flow_threw", () => JSON.parse("{")],
    ["duplicate_step", (_, ctx) => Promise.all([1, 2].map(() => ctx.step("s", () => 1).catch(() => 0)))],

    ["unknown_agent", (_, ctx) => ctx.run("s", "nobody", "go")],
  ])("is reported as %s", async (code, body) => {
    await expect(flowOf(body).run("go")).rejects.toMatchObject({ code });
  });

  it("ends an endless loop at limits.steps, and a higher limit goes on", async () => {
    let count = 0;
    const looping = flowOf(
      async (_, ctx) => {
        for (let at = 0; at < 8; at++) await ctx.step(`s${at}`, () => ++count);
      },
      { limits: { steps: 5 } },
    );
    const { run, resume } = await launch(looping);
    const failed = await run();
    expect([failed.error.code, count]).toEqual(["budget_exceeded", 5]);
    expect([(await resume(failed, { limits: { steps: 8 } })).status, count]).toEqual(["done", 8]);
  });

  it("ends a function that waits for something that is no step", async () => {
    const { start } = await launch(flowOf(() => new Promise(() => {})));
    const run = await start();
    await pass(61_000);
    expect(await run.outcome()).toMatchObject({ error: { code: "flow_stuck" } });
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
    const [store, work] = [fakeStore(), vi.fn()];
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

  it("may add steps after the point that a run has come to", async () => {
    const store = fakeStore();
    const paused = await (
      await launch(
        flowOf((_, ctx) => ctx.ask("q", "Sure?")),
        { store },
      )
    ).run();
    const longer = flowOf(async (_, ctx) => [await ctx.ask("q", "Sure?"), await ctx.step("new", () => 1)]);
    expect(await reply((await launch(longer, { store })).runtime, paused, "yes")).toMatchObject({ output: ["yes", 1] });
  });
});

it("cancels a flow's reads, lets its started write finish, and starts nothing more", async () => {
  const [started, release, later] = [gate(), gate(), vi.fn()];
  let signal: AbortSignal;
  const watch = (context) => {
    signal = context.signal;
    return untilAborted(signal);
  };
  const write = () => {
    started.open();
    return release.opened;
  };
  const { start, runtime } = await launch(
    flowOf(async (_, ctx) => {
      await Promise.allSettled([ctx.step("read", watch, read), ctx.step("write", write)]);
      await ctx.step("later", later);
    }),
  );
  const run = await start();
  await started.opened;
  await runtime.cancel(run.id);
  await settle();
  expect(signal.aborted).toBe(true);
  release.open("written");
  expect((await run.outcome()).status).toBe("cancelled");
  const finished = (await collect(run.events())).filter(({ type }) => type === "tool.finished");
  expect(finished.map(({ data }) => data)).toContainEqual(expect.objectContaining({ tool: "write", isError: false }));
  expect(later).not.toHaveBeenCalled();
});
