import { join } from "node:path";
import { expect, it } from "vitest";
import { calling, folderWith, setUp, toolOf, transcript } from "../../packages/interface/src/harness.fixture.ts";
import { z } from "../../packages/interface/src/index.ts";

const output = z.object({ total: z.int(), note: z.string().default("none") });
const look = toolOf("look", "read", () => "7");

it("uses tools, then gives a value that is stored with the run", async () => {
  const store = `sqlite:${join(folderWith({}), "runs.db")}`;
  const { run, model, runtime } = await setUp(
    [calling("look"), '{"total": "7"}'],
    { instructions: "Add.", tools: [look], output },
    { store },
  );
  const { runId, output: value } = await run();
  expect(value).toEqual({ total: 7, note: "none" });
  expect(transcript(model.requests[0].messages)[0]).toMatch(
    /^system: Add\.\n\nGive your final answer as JSON.*\n\{.*"total"/,
  );
  await runtime.close();
  expect((await (await (await setUp([], {}, { store })).runtime.get(runId)).outcome()).output).toEqual(value);
});

it.each([
  ["The total is 7.", /not valid JSON/],
  ['{"total": 7.5}', /total: .*int/],
  ['{"total": 12345678901234567891}', /too large/],
  ['```json\n{"total": 1}\n```\nor\n```json\n{"total": 2}\n```', /not valid JSON/],
  [{ text: '{"total": 7}', finish: "length" }, /output limit/],
])("sends %j back with what is wrong", async (wrong, reason) => {
  const { run, model } = await setUp([wrong, 'Here it is:\n```json\n{"total": 7}\n```'], { output });
  expect((await run()).output.total).toBe(7);
  expect(transcript(model.requests[1].messages).at(-1)).toMatch(reason);
});

it.each([
  [z.array(z.int()), '{"value": [1]}', [1]],
  [z.boolean(), "false", false],
  [z.int().nullable(), '{"value": null}', null],
  [z.object({ value: z.int() }), '{"value": 1}', { value: 1 }],
  [z.object({ n: z.int() }).transform(({ n }) => n * 2), '{"n": 2}', 4],
  [{ type: "object", properties: { n: { type: "integer" } }, required: ["n"] }, '<think>Hm.</think>{"n": 2}', { n: 2 }],
])("gives a value of any kind (%#)", async (schema, reply, value) => {
  expect(await (await setUp([reply], { output: schema })).run()).toMatchObject({ status: "done", output: value });
});

it("tells an answer that looks like a call from a call", async () => {
  const reply = '{"name": "look", "arguments": {}}';
  const plan = await setUp([reply], {
    tools: [look],
    output: z.object({ name: z.string(), arguments: z.looseObject({}) }),
  });
  expect(await plan.run()).toMatchObject({ output: { name: "look" }, usage: { toolCalls: 0 } });
  const person = await setUp([reply, '{"name": "Ann"}'], { tools: [look], output: z.object({ name: z.string() }) });
  expect(await person.run()).toMatchObject({ output: { name: "Ann" }, usage: { toolCalls: 1 } });
});

it("refuses a schema that cannot be used, or whose value could not be stored", async () => {
  await expect(setUp([], { output: { total: z.int() } })).rejects.toThrow(
    /output schema of agent "a" is not valid: wrap the fields/,
  );
  await expect(setUp([], { output: { type: "text" } })).rejects.toThrow(/output schema of agent "a" is not valid/);
  const { run } = await setUp(['{"on": "2026-01-02"}'], {
    output: z.object({ on: z.string().transform((text) => new Date(text)) }),
  });
  expect((await run()).error).toMatchObject({
    code: "invalid_config",
    message: expect.stringMatching(/not JSON, such as a Date/),
  });
});

it.each([
  ["Final Answer: ", "", { parser: "react" }],
  ["", ', "id": null', {}],
])("does not run an answer that its schema reshapes (%#)", async (label, more, options) => {
  const plan = z
    .object({ tool: z.string(), input: z.looseObject({}), id: z.string().optional() })
    .transform(({ tool }) => tool);
  const { run } = await setUp([`${label}{"tool": "look", "input": {}${more}}`], {
    tools: [look],
    output: plan,
    ...options,
  });
  expect(await run()).toMatchObject({ output: "look", usage: { toolCalls: 0 } });
});

it("takes a recursive JSON Schema and a fence that closes on the same line, and refuses what is no schema", async () => {
  const tree = { type: "object", properties: { kids: { type: "array", items: { $ref: "#" } } } };
  const { run } = await setUp(['{"kids": [{"kids": 1}]}', '```json\n{"kids": [{}]}```'], { output: tree });
  expect((await run()).output).toEqual({ kids: [{}] });
  await expect(setUp([], { output: { team: "string" } })).rejects.toThrow(/would allow anything/);
});
