import { memoryStore } from "@agent/infra";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { calling, collect, gate, setUp, toolOf, transcript } from "./harness.fixture.ts";
import { BelayError } from "./index.ts";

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
        const slowed = Object.entries(memoryStore()).map(([name, method]) => [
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
    await vi.waitFor(async () => expect(await run.info()).toMatchObject({ status: "done", agent: "a", title: "go" }));
  });
});

describe("a session", () => {
  it("queues inputs, and each enters the history when its run starts", async () => {
    const first = gate();
    const { start, runtime, model } = await setUp([() => first.opened, "2", "3"]);
    const runs = [];
    for (const input of ["one", "two", "three"]) runs.push(await start(input, { session: "s" }));
    await vi.waitFor(() => expect(model.requests).toHaveLength(1));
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

describe("an input", () => {
  it("may be parts, or messages whose call ids are then replaced", async () => {
    const { run, model } = await setUp(["ok", "ok", "ok"]);
    const parts = [
      { type: "text", text: "see" },
      { type: "image", mediaType: "image/png", data: "AAAA" },
    ];
    await run(parts);
    expect(model.requests[0].messages).toEqual([{ role: "user", content: parts }]);
    const messages = [
      { role: "assistant", content: [{ type: "call", id: "1", name: "look", arguments: "{}" }] },
      { role: "tool", content: [{ type: "result", callId: "1", name: "look", content: [] }] },
      { role: "user", content: "and?" },
    ];
    await run(messages, { session: "s" });
    await run(messages, { session: "s" });
    model.assertDone();
  });

  const circular = {};
  circular.self = circular;
  it.each([
    [" ", {}, /is empty/],
    [[], {}, /is empty/],
    [7, {}, /must be text, a list of parts/],
    [[{ role: "assistant", content: "hi" }], {}, /must end with a user message/],
    [
      [{ role: "tool", content: [{ type: "result", callId: "1", name: "t", content: [] }] }],
      {},
      /not a valid conversation/,
    ],
    [[{ type: "image", mediaType: "image/png" }], {}, /either data or url/],
    ["x".repeat(20_000_001), {}, /over 20 million/],
    ["go", { sesion: "s" }, /Did you mean "session"/],
    ["go", { session: "a\0b" }, /control characters/],
    ["go", { limits: { steps: 0 } }, /limits.steps: this must be at least 1/],
    ["go", { data: { db: () => {} } }, /"db" has no JSON form/],
    ["go", { data: circular }, /must be plain JSON/],
  ])("is refused, and nothing stored, when it is bad (%#)", async (input, options, message) => {
    const { start, runtime } = await setUp([]);
    await expect(start(input, options)).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringMatching(message),
    });
    expect(await runtime.runs()).toEqual([]);
  });
});

it("forces a tool only until the run has called one", async () => {
  const { run, model } = await setUp([calling("look"), "ok"], { tools: [look], settings: { toolChoice: "required" } });
  await run();
  expect(model.requests.map(({ settings }) => settings.toolChoice)).toEqual(["required", "auto"]);
});
