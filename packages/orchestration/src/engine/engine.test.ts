import { BelayError, textOf } from "@agent/contracts";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import {
  agent,
  askingAll,
  calling,
  clock,
  collect,
  fakeDispatcher,
  fakeStore,
  gate,
  launch,
  pass,
  saying,
  settle,
  setUp,
  toolOf,
  transcript,
} from "../harness.fixture.ts";

const look = toolOf("look", "read", ({ n }) => `seen ${n}`);
const types = (events) => events.map(({ type }) => type);

describe("events", () => {
  it("tell a run in order, with ids on the stored ones, and continue from any of them", async () => {
    const { start } = await setUp([calling(["look", 1]), { reasoning: "hm", text: "It is here." }], { tools: [look] });
    const run = await start();
    const live = await collect(run.events());
    expect(types(live).join(" ")).toBe(
      "run.queued run.started model.started model.finished tool.started tool.finished " +
        "model.started reasoning.delta text.delta text.delta text.delta model.finished run.finished",
    );
    expect(live[4]).toMatchObject({
      runId: run.id,
      at: expect.stringMatching(/Z$/),
      data: { tool: "look", input: { n: 1 } },
    });
    const { status, output, usage } = await run.outcome();
    expect(live.at(-1).data).toEqual({ status, output, usage });

    const stored = live.filter(({ id }) => id);
    expect(await collect(run.events())).toEqual(stored);
    for (const [at, { id }] of stored.entries())
      expect(await collect(run.events({ after: id }))).toEqual(stored.slice(at + 1));
  });

  it("retract a failed attempt's text", async () => {
    const texts = ["wrong", "right"];
    async function generate(_, { onDelta }) {
      const text = texts.shift();
      onDelta({ type: "text", text });
      if (texts.length > 0) throw new BelayError("cut", "Cut.", { class: "transient" });
      return { content: [{ type: "text", text }] };
    }
    const run = await (await setUp([], { model: { provider: "own", id: "m", generate } })).start();
    const shown = (await collect(run.events())).filter(({ type }) => type.startsWith("text."));
    expect(shown.map(({ type, data }) => data.text ?? type)).toEqual(["wrong", "text.retracted", "right"]);
  });

  it("are neither missed nor doubled, however slow the store and whoever drives", async () => {
    await fc.assert(
      fc.asyncProperty(fc.infiniteStream(fc.nat(3)), async (delays) => {
        const dawdle = async () => {
          for (let ticks = delays.next().value; ticks > 0; ticks--) await new Promise(setImmediate);
        };
        const slowed = Object.entries(fakeStore()).map(([name, method]) => [
          name,
          (...args) =>
            dawdle()
              .then(() => method(...args))
              .finally(dawdle),
        ]);
        const store = Object.fromEntries(slowed);
        const reply = ({ messages }) => (messages.at(-1).role === "user" ? { text: "a b", ...calling("look") } : "c d");
        const processes = [
          await setUp(reply, { tools: [look] }, { store }),
          await setUp(reply, { tools: [look] }, { store }),
        ];
        const read = async (_, at) => {
          const run = await processes[at % 2].start("go", { session: "s", runId: `r${at >> 1}` });
          const live = await collect(run.events());
          expect(live.filter(({ id }) => id)).toEqual(await collect(run.events()));
          expect(live.at(-1).data).toMatchObject({ output: "c d", usage: { modelCalls: 2, toolCalls: 1 } });
          for (const [at, { type }] of live.entries()) {
            if (type === "text.delta") expect(["model.started", "text.delta"]).toContain(live[at - 1].type);
          }
        };
        await Promise.all(Array.from({ length: 4 }, read));
        expect(processes[0].model.requests.length + processes[1].model.requests.length).toBe(4);
      }),
      { seed: 3, numRuns: 15 },
    );
  });

  it("need no reader for the run to advance", async () => {
    const run = await (await setUp(["ok"])).start();
    await settle();
    expect(await run.info()).toMatchObject({ status: "done", agent: "a", title: "go" });
  });
});

describe("a session", () => {
  it("queues inputs, and each enters the history when its run starts", async () => {
    const first = gate();
    const { start, runtime, model } = await setUp([() => first.opened, "2", "3"]);
    const runs = [];
    for (const input of ["one", "two", "three"]) runs.push(await start(input, { session: "s" }));
    await settle();
    expect(model.requests).toHaveLength(1);
    expect((await runtime.runs()).map(({ status }) => status)).toEqual(["queued", "queued", "running"]);
    first.open("1");
    await runs[2].outcome();
    expect(transcript(await runtime.history("s")).join()).toBe(
      "user: one,assistant: 1,user: two,assistant: 2,user: three,assistant: 3",
    );
  });

  it("gives scope and data to instructions and tools, and keeps scopes apart", async () => {
    const spy = vi.fn((_, { data }) => {
      data.name = "changed";
    });
    const instructions = ({ data, scope }) => `${data?.name} of ${scope}`;
    const { run, runtime, model } = await setUp([calling("spy"), calling("spy"), "ok", "ok"], {
      instructions,
      tools: [
        toolOf("spy", "read", (input, context) => ({
          was: context.data.name,
          scope: context.scope,
          _: spy(input, context),
        })),
      ],
    });
    await run("go", { session: "s", scope: "acme", data: { name: "Li" } });
    expect(transcript(model.requests[2].messages).filter((line) => !/^(user|assistant)/.test(line))).toEqual([
      "system: Li of acme",
      ...Array(2).fill('result: {"was":"Li","scope":"acme"}'),
    ]);
    await expect(run("go", { session: "s", scope: "other" })).rejects.toMatchObject({ code: "scope_mismatch" });
    await run("go", { scope: "other" });
    expect(await runtime.runs({ scope: "acme" })).toMatchObject([{ session: "s", scope: "acme" }]);
  });

  it("can be deleted, but not while it has a run going", async () => {
    const reply = gate();
    const { start, runtime } = await setUp([() => reply.opened]);
    const run = await start("go", { session: "s" });
    await expect(runtime.deleteSession("s")).rejects.toMatchObject({ code: "session_busy" });
    reply.open("ok");
    await run.outcome();
    expect([await runtime.deleteSession("s"), await runtime.deleteSession("s")]).toEqual([true, false]);
    expect(await runtime.history("s")).toEqual([]);
    await expect(runtime.get(run.id)).rejects.toMatchObject({ code: "unknown_run" });
  });

  it("has each process run its own inputs, and adopts those of one that has gone", async () => {
    const reply = gate();
    const here = await setUp([() => reply.opened, "here", "adopted"]);
    const [there, gone] = [
      await setUp(["there"], {}, { store: here.store }),
      await setUp([], {}, { store: here.store }),
    ];
    const ids = [];
    for (const process of [here, there, here, gone]) ids.push((await process.start("go", { session: "s" })).id);
    await gone.runtime.close();
    reply.open("here");
    const outputs = [];
    for (const [at, id] of ids.entries()) {
      outputs.push((await (await here.runtime.get(id)).outcome()).output);
      if (at === 1) await there.runtime.close();
    }
    expect(outputs).toEqual(["here", "there", "here", "adopted"]);
  });

  it("refuses more than 500 unfinished runs", async () => {
    const { start } = await setUp(() => gate().opened);
    for (let count = 0; count < 500; count++) await start("go", { session: "s" });
    await expect(start("go", { session: "s" })).rejects.toMatchObject({ code: "session_full" });
  });

  it("is left to another process when its next run's agent is unknown here", async () => {
    const owner = await setUp([]);
    const { id } = await owner.start("go", { session: "s" });
    await owner.runtime.close();
    const { runtime } = await setUp(["ok"], { name: "b" }, { store: owner.store });
    const behind = await runtime.start("b", "go", { session: "s" });
    await expect(behind.outcome()).rejects.toThrow(`Run ${id} needs the agent "a"`);
    await runtime.cancel(id);
    expect((await behind.outcome()).output).toBe("ok");
  });
});

it("leaves the runs that a front starts to a worker, which the dispatcher wakes", async () => {
  const [store, dispatcher] = [fakeStore(), fakeDispatcher()];
  const worker = await setUp(["ok"], {}, { store, dispatcher, role: "worker", sweepMs: false });
  const front = await setUp([], {}, { store, dispatcher, role: "front" });
  expect((await front.run()).output).toBe("ok");
  expect([front.model.requests.length, worker.model.requests.length]).toEqual([0, 1]);
});

describe("a run id", () => {
  it("starts one run however many ask at once, and conflicts with another input or session", async () => {
    const { run, model } = await setUp(["ok"]);
    const outcomes = await Promise.all(Array.from({ length: 5 }, () => run("go", { runId: "r" })));
    expect(outcomes).toEqual(Array(5).fill(outcomes[0]));
    model.assertDone();
    for (const [input, options] of [
      ["other"],
      ["go", { session: "elsewhere" }],
      ["go", { scope: "acme" }],
      ["go", { data: 1 }],
    ]) {
      await expect(run(input, { runId: "r", ...options })).rejects.toMatchObject({ code: "conflict" });
    }
  });
});

describe("readers", () => {
  /** A run whose one reply is whatever the test has the model `say`, until `end`. */
  async function speaking() {
    const [began, ended] = [gate(), gate()];
    const generate = async (_, { onDelta }) => {
      began.open(onDelta);
      return { content: [{ type: "text", text: await ended.opened }] };
    };
    const { start } = await setUp([], { model: { provider: "p", id: "m", generate } });
    const run = await start();
    const onDelta = await began.opened;

    return {
      run,
      end: ended.open,
      say: (...texts) => settle().then(() => texts.map((text) => onDelta({ type: "text", text }))),
    };
  }

  const live = (events) =>
    events.flatMap(({ type, data }) => (type.startsWith("text.") ? (data.text ?? "retracted") : []));

  it("gives a reader who joins or rejoins in the middle of a reply the text from its start", async () => {
    const { run, say, end } = await speaking();
    await say("one ", "two ");
    const after = (await collect(run.events({ follow: false }))).at(-1).id;
    const readers = [run.events(), run.events({ after })].map(collect);
    await say("three ", "four");
    end("one two three four");
    const whole = ["one two three ", "four"];
    expect((await Promise.all(readers)).map(live)).toEqual([whole, ["retracted", ...whole]]);
  });

  it.each(["goes on", "ends"])(
    "holds little for a reader who has stopped, and misses no text if the reply %s",
    async (how) => {
      const { run, say, end } = await speaking();
      const events = run.events();
      const words = Array.from({ length: 20_000 }, (_, at) => `${at} `);
      await say(...words);
      if (how === "ends") await Promise.all([end(`${words.join("")}last`), run.outcome()]);
      const reading = collect(events);
      await say("last");
      end(`${words.join("")}last`);
      const deltas = live(await reading);
      expect(deltas.join("")).toBe(`${words.join("")}last`);
      expect(deltas.length).toBeLessThan(3_000);
    },
  );

  it("reads a long run from the store only as fast as its reader goes", async () => {
    const store = fakeStore();
    const tools = [toolOf("look", "read", () => "x".repeat(10_000))];
    const script = [...Array.from({ length: 300 }, (_, n) => calling(["look", n])), "bye"];
    const { start } = await setUp(
      script,
      { tools, limits: { steps: 400 }, context: { summarize: "rules" } },
      { store },
    );
    const run = await start();
    const early = run.events();
    expect(await run.outcome()).toMatchObject({ status: "done" });
    const read = vi.spyOn(store, "read");
    const late = run.events();
    const first = await late.next();
    await settle();
    expect(read.mock.calls.length).toBeLessThan(3);
    const all = [first.value, ...(await collect(late))];
    expect(all.filter(({ type }) => type === "tool.finished")).toHaveLength(300);
    expect((await collect(early)).filter(({ id }) => id)).toEqual(all);
  });

  it("is not affected by a reader who changes its events", async () => {
    const vandalise = (value) => {
      for (const [key, inner] of Object.entries(value)) {
        if (typeof inner === "object" && inner !== null) vandalise(inner);
        else value[key] = "changed";
      }
    };
    const changed = gate();
    const look = toolOf("look", "read", () => changed.opened);
    const { start, model } = await setUp([calling(["look", 1]), "Done."], { tools: [look] });
    const run = await start();
    const alongside = collect(run.events());
    for await (const { type, data } of run.events()) {
      vandalise(data);
      if (type === "tool.started") changed.open("seen");
    }
    const stored = (events) => events.filter(({ id }) => id !== undefined);
    expect(stored(await alongside)).toEqual(await collect(run.events()));
    expect(JSON.stringify(model.requests)).not.toContain("changed");
    expect(await run.outcome()).toMatchObject({ status: "done", output: "Done.", usage: { modelCalls: 2 } });
  });
});

describe("stored sessions", () => {
  const day = 86_400_000;
  const tools = [
    toolOf("pay", "write", () => "Paid.", { needsApproval: true }),
    toolOf("ship", "write", () => Promise.reject(new Error("The line dropped."))),
  ];
  const script = ({ messages }) => {
    const text = textOf(messages.at(-1).content);
    return /^(pay|ship)$/.test(text) ? calling(text) : text === "fail" ? new Error("No.") : "ok";
  };

  const open = () => setUp(script, { tools }, { sweepMs: false });

  it("lists sessions with their latest run, by scope and by page", async () => {
    const { run, runtime } = await open();
    await run("hi", { session: "a", scope: "u" });
    await run("hi", { session: "b" });
    await run("pay", { session: "a" });
    expect(await runtime.sessions({ after: "b" })).toEqual([
      { session: "a", scope: "u", agent: "a", title: "pay", status: "paused", updatedAt: expect.any(String) },
    ]);
    expect((await runtime.sessions()).map(({ session }) => session)).toEqual(["b", "a"]);
    expect(await runtime.sessions({ scope: "v" })).toEqual([]);
  });

  it("clears a conversation, but not its runs, its scope or a write that may have happened", async () => {
    const { run, runtime, model } = await open();
    await run("ship", { session: "s", scope: "u" });
    const { runId } = await run("fail", { session: "s" });
    expect([await runtime.clearSession("s"), await runtime.clearSession("none"), await runtime.history("s")]).toEqual([
      true,
      false,
      [],
    ]);
    await expect(runtime.resume(runId)).rejects.toMatchObject({ code: "superseded" });
    await expect(run("hi", { session: "s", scope: "v" })).rejects.toMatchObject({ code: "scope_mismatch" });

    expect((await run("ship", { session: "s" })).interrupts).toMatchObject([{ kind: "unknown-outcome" }]);
    expect([transcript(model.requests.at(-1).messages), (await runtime.runs()).length]).toEqual([["user: ship"], 3]);
    await expect(runtime.clearSession("s")).rejects.toMatchObject({ code: "session_busy" });
  });

  it("prunes by age, but never a session that waits for something", async () => {
    const { run, runtime } = await open();
    for (const [session, ...inputs] of [
      ["done", "hi"],
      ["failed", "fail"],
      ["paused", "pay", "hi"],
      ["fresh", "hi"],
    ]) {
      for (const input of inputs) await run(input, { session });
    }
    await run("ship", { session: "unknown" });
    await (await runtime.cancel((await run("ship", { session: "unknown" })).runId)).outcome();
    clock().jump(31 * day);
    await run("hi", { session: "fresh" });
    for (const dryRun of [true, false])
      expect(await runtime.pruneSessions({ olderThanMs: 30 * day, dryRun })).toEqual(["failed", "done"]);

    expect((await runtime.sessions()).map(({ session }) => session)).toEqual(["unknown", "fresh", "paused"]);
  });

  it("prunes more than a page, and spares a session that gets an input at the last moment", async () => {
    const store = fakeStore();
    const { run, runtime } = await setUp(
      script,
      { tools },
      {
        store: {
          ...store,
          async deleteSession(session, seq) {
            if (session === "s550") await run("pay", { session });
            await new Promise(setImmediate);
            return store.deleteSession(session, seq);
          },
        },
      },
    );
    for (let n = 0; n < 600; n++) await run("hi", { session: `s${n}` });
    await pass(5);
    expect(await runtime.pruneSessions({ olderThanMs: 0 })).toHaveLength(599);
    expect(await runtime.sessions()).toMatchObject([{ session: "s550", status: "paused" }]);
  });
});

describe("observers", () => {
  const hooks = ["onStepStart", "onModelCall", "onToolCall", "onToolResult", "onStepEnd"];
  const observing = (react, names = hooks) =>
    Object.fromEntries(names.map((hook) => [hook, (...args) => react(hook, ...args)]));
  const script = () => [calling(["look", 1]), "all done"];
  const tools = [toolOf("look", "read", ({ n }) => `saw ${n}`)];

  it("tells each hook in order, with where the event belongs", async () => {
    const heard = [];
    const observers = [
      observing((hook, event, { agent, step }) => heard.push(`${hook} ${event.type} ${agent}${step}`)),
    ];
    const { run, runtime } = await setUp(script(), { tools }, { observers });
    await run();
    await runtime.close();
    expect(heard).toEqual([
      "onStepStart model.started a1",
      "onModelCall model.finished a1",
      "onToolCall tool.started a1",
      "onToolResult tool.finished a1",
      "onStepEnd tool.finished a1",
      "onStepStart model.started a2",
      "onModelCall model.finished a2",
      "onStepEnd model.finished a2",
    ]);
  });

  it("gives onEvent the events that a reader gets, children's too, and the deltas", async () => {
    const heard = [];
    const boss = agent({ name: "boss", model: askingAll("w"), tools: [saying("w", "two words").asTool()] });
    const { start } = await launch(boss, { observers: [{ onEvent: (event) => heard.push(event) }] });
    const run = await start();
    await run.outcome();
    const stored = await collect(run.events());
    await settle();
    expect(heard.filter(({ id }) => id)).toEqual(stored);
    expect(
      heard.filter(({ type, parentRunId }) => type === "text.delta" && parentRunId).map(({ data }) => data.text),
    ).toEqual(["two ", "words"]);
  });

  it("is not affected by one that throws, rejects, hangs or changes what it is given", async () => {
    const [held, warn, onToolCall] = [gate(), vi.fn(), vi.fn()];
    const all = [...hooks, "onEvent"];
    const observers = [
      observing(() => {
        throw new Error("broken");
      }, all),
      observing(() => Promise.reject(new Error("broken")), all),
      observing(() => held.opened, all),
      { onToolCall: ({ data }) => Object.assign(data.input, { n: 666 }) },
      { onToolCall },
    ];
    const logger = { debug() {}, info() {}, warn, error: warn };
    const { run, model } = await setUp(script(), { tools }, { observers, logger });
    expect(await run()).toMatchObject({ status: "done", output: "all done" });
    await settle();
    expect(onToolCall.mock.calls[0][0].data.input).toEqual({ n: 1 });
    expect(JSON.stringify(model.requests)).toContain("saw 1");
    expect(warn).toHaveBeenCalledWith(expect.objectContaining({ error: "broken" }), "an observer failed");
    held.open();
  });
});
