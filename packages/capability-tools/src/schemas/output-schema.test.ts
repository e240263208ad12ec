import { expect, it } from "vitest";
import * as z from "zod";
import { outputSchemaOf } from "./output-schema.ts";

const read = async (schema, text) => (await outputSchemaOf(schema)).read(text);
const total = z.object({ total: z.int() });

it.each(['{"total":"7"}', 'Here it is:\n```json\n{"total":7}\n```'])("reads the answer %j", async (text) => {
  expect(await read(total, text)).toEqual({ ok: true, value: { total: 7 } });
});

it("wraps a schema that is not an object's, and takes an answer with or without the wrapper", async () => {
  const list = z.array(z.int());
  expect((await outputSchemaOf(list)).schema).toMatchObject({ properties: { value: { type: "array" } } });
  for (const text of ['{"value":[1]}', "[1]"]) expect(await read(list, text)).toEqual({ ok: true, value: [1] });
});

it("says what is wrong with an answer, without quoting it", async () => {
  expect((await read(total, "{}")).problems).toEqual([expect.stringMatching(/^total: /)]);
  const { problems } = await read(total, "my secret");
  expect(problems).toEqual([expect.stringContaining("not valid JSON")]);
  expect(problems[0]).not.toContain("secret");
});

it("refuses a schema that allows anything, or whose output is not JSON", async () => {
  await expect(outputSchemaOf({ total: "number" })).rejects.toThrow("would allow anything");
  const date = z.string().transform((text) => new Date(text));
  await expect(read(date, '"2020-01-01"')).rejects.toMatchObject({ code: "invalid_config" });
});
