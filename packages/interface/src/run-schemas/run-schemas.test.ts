import { describe, expect, it, onTestFinished } from "vitest";
import { calling, folderWith, setUp, toolOf } from "../harness.fixture.ts";
import { createRuntime, flow, loadConfig, z } from "../index.ts";
import { scriptedModel } from "../testing.ts";

const page = z.object({ page: z.string(), locale: z.string().default("en") });
const pageJson = { type: "object", properties: { page: { type: "string" } }, required: ["page"] };

async function runtimeOf(...agents) {
  const runtime = await createRuntime({ agents });
  onTestFinished(() => runtime.close());
  return runtime;
}

const outputOf = async (starting) => (await (await starting).outcome()).output;

describe("a schema for data", () => {
  it.each([page, pageJson])("refuses what does not fit, and stores nothing: case %#", async (data) => {
    const { start, runtime } = await setUp([], { data });
    for (const given of [{ page: 7 }, undefined, null]) {
      const message = expect.stringMatching(given === null ? /does not fit/ : /does not fit the schema of "a": .*page/);
      await expect(start("go", { data: given })).rejects.toMatchObject({ code: "invalid_input", message });
    }
    expect(await runtime.sessions()).toEqual([]);
  });

  it("gives tools and instructions what the schema gave back", async () => {
    const seen = [];
    const tools = [toolOf("look", "read", (_, { data }) => seen.push(data))];
    const { run, model } = await setUp([calling("look"), "ok"], {
      data: page,
      tools,
      instructions: ({ data }) => data.locale,
    });
    await run("go", { data: { page: "cart", role: "staff" } });
    expect(seen).toEqual([{ page: "cart", locale: "en" }]);
    expect(model.requests[0].messages[0].content[0].text).toBe("en");
  });

  it("takes absent data as an empty object, unless it may be absent", async () => {
    const echo = (name, data) => flow({ name, data, run: (_, context) => context.data ?? "absent" });
    const runtime = await runtimeOf(echo("filled", page.omit({ page: true })), echo("optional", page.optional()));
    expect(await outputOf(runtime.start("filled", "go"))).toEqual({ locale: "en" });
    expect(await outputOf(runtime.start("optional", "go"))).toBe("absent");
  });

  it("holds for the agents that a run may reach, each of which keeps its fields", async () => {
    const account = z.object({ cart: z.object({ items: z.string().transform(Number) }) });
    const model = scriptedModel(["paid"]);
    const billing = { name: "billing", model, data: account, instructions: ({ data }) => JSON.stringify(data) };
    const desk = { name: "desk", model: scriptedModel([calling("transfer_to_billing")]), handoffs: [billing] };
    const data = z.object({ cart: z.object({ id: z.string() }) });
    const root = flow({ name: "root", data, agents: [desk], run: (input, context) => context.run("ask", desk, input) });
    const runtime = await runtimeOf(root);
    await expect(runtime.start(root, "go", { data: { cart: { id: "c" } } })).rejects.toThrow(/"billing": cart\.items/);
    expect(await outputOf(runtime.start(root, "go", { data: { cart: { id: "c", items: "2" }, more: 1 } }))).toBe(
      "paid",
    );
    expect(JSON.parse(model.requests[0].messages[0].content[0].text)).toEqual({ cart: { id: "c", items: 2 } });
  });

  it("holds for a child that its flow does not list", async () => {
    const guest = flow({ name: "guest", data: page, run: (_, { data }) => data.locale });
    const runtime = await runtimeOf(
      flow({ name: "host", run: (input, context) => context.run("visit", guest, input) }),
    );
    const outcome = async (data) => (await runtime.start("host", "go", { data })).outcome();
    expect((await outcome({})).error.message).toMatch(/does not fit the schema of "guest"/);
    expect((await outcome({ page: "a" })).error.message).toMatch(/List it in the agents of flow "host"/);
    expect((await outcome({ page: "a", locale: "nb" })).output).toBe("nb");
  });

  it.each([z.object({ at: z.date() }), { type: "nonsense" }])("must be usable: case %#", async (data) => {
    await expect(setUp([], { data })).rejects.toThrow(/The data schema of "a" is not valid/);
  });
});

describe("a schema for a flow's input", () => {
  const input = z.object({ order: z.int(), at: z.iso.date().transform((day) => new Date(day)) });
  const order = { order: 7, at: "2030-01-02" };
  const refund = flow({
    name: "refund",
    input,
    async run({ order, at }, context) {
      if (order === 8) await context.ask("sure", "Sure?");
      return `${order} in ${at.getUTCFullYear()}`;
    },
  });

  it("takes a value or its JSON text, also from a parent and after a pause", async () => {
    const parent = flow({ name: "parent", agents: [refund], run: (_, context) => context.run("child", refund, order) });
    const runtime = await runtimeOf(parent);
    expect(await outputOf(runtime.start(refund, order))).toBe("7 in 2030");
    expect(await outputOf(runtime.start(refund, JSON.stringify(order)))).toBe("7 in 2030");
    expect(await outputOf(runtime.start(parent, "go"))).toBe("7 in 2030");
    const { interrupts } = await (await runtime.start(refund, { ...order, order: 8 })).outcome();
    expect(await outputOf(runtime.answer(interrupts[0].id, { type: "reply", value: "yes" }))).toBe("8 in 2030");
  });

  it("refuses what does not fit before a run or a fork is stored, and fails a child", async () => {
    const parent = flow({ name: "parent", agents: [refund], run: (_, context) => context.run("child", refund, {}) });
    const runtime = await runtimeOf(parent);
    for (const given of [{ ...order, order: "7" }, '{"order":"7"}', "order 7", null, undefined, [1]])
      await expect(runtime.start(refund, given)).rejects.toMatchObject({ code: "invalid_input" });
    expect(await runtime.runs()).toEqual([]);
    const { runId } = await (await runtime.start(refund, order)).outcome();
    await expect(runtime.fork(runId, { at: 1, input: "{}" })).rejects.toThrow(/does not fit/);
    expect(await runtime.runs()).toHaveLength(1);
    expect((await (await runtime.start(parent, "go")).outcome()).error.message).toMatch(/schema of "refund": order/);
  });

  it.each([
    [z.string(), "7", "7"],
    [z.number(), "7", 7],
    [z.array(z.number()), [], []],
    [z.null(), null, null],
  ])("reads text as JSON only where the schema takes that: case %#", async (schema, given, wanted) => {
    const echo = flow({ name: "echo", input: schema, run: (value) => [value] });
    expect((await echo.run(given)).output).toEqual([wanted]);
  });

  it.each([{ workers: [refund] }, { tools: [refund.asTool()] }])("is its arguments as a tool: case %#", async (how) => {
    const { run, model } = await setUp([{ calls: [{ name: "refund", input: order }] }, "ok"], how);
    await run();
    expect(model.requests[0].tools[0].inputSchema.required).toEqual(["order", "at"]);
    expect(JSON.stringify(model.requests[1].messages.at(-1))).toContain("7 in 2030");
  });

  it("is not given JSON that is too large or inexact, which a schema for text still takes", async () => {
    let checks = 0;
    const counting = z.unknown().refine((value) => typeof value !== "string" && ++checks);
    const runtime = await runtimeOf(
      flow({ name: "value", input: counting, run: () => "" }),
      flow({ name: "data", data: counting, run: () => "" }),
      flow({ name: "text", input: z.string(), run: (text) => text.length }),
    );
    const many = Array(50_000).fill(0);
    await expect(runtime.start("value", JSON.stringify(many))).rejects.toThrow(/more than 50000 values/);
    await expect(runtime.start("data", "go", { data: many })).rejects.toThrow(/more than 50000 values/);
    await expect(runtime.start("value", "[".repeat(65) + "]".repeat(65))).rejects.toThrow(/more than 64 deep/);
    await expect(runtime.start("value", '{"id":12345678901234567891}')).rejects.toThrow(/too large to be read exactly/);
    expect(checks).toBe(0);
    expect(await outputOf(runtime.start("text", JSON.stringify(many)))).toBe(100_001);
  });

  it("is not what lets a flow without one take a value", async () => {
    await expect(flow({ name: "plain", run: () => "" }).run(order)).rejects.toThrow(/must be text/);
  });
});

it("takes both schemas from YAML", async () => {
  const yaml = `agents:
  - { name: a, model: { provider: ollama, id: m }, data: ${JSON.stringify(pageJson)} }
  - { name: p, pattern: pipeline, agents: [a], input: { type: object, properties: { note: { const: null } } } }`;
  const { agents } = await loadConfig({ path: `${folderWith({ "belay.yaml": yaml })}/belay.yaml` });
  const runtime = await runtimeOf(...agents);
  await expect(runtime.start("p", { note: 1 }, { data: { page: "a" } })).rejects.toThrow(/input does not fit/);
  await expect(runtime.start("p", { note: null })).rejects.toThrow(/data does not fit/);
});
