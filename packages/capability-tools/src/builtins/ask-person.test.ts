import { expect, it } from "vitest";
import * as z from "zod";
import { readReply } from "../arguments/read-reply.ts";
import { askPerson } from "./ask-person.ts";

it("asks with the model's schema, unless it has one of its own", async () => {
  const input = { question: "How many?", schema: { type: "integer" } };
  expect(await askPerson().question(input)).toEqual({ message: "How many?", schema: input.schema });
  const fixed = askPerson({ schema: z.boolean(), timeoutMs: "500" });
  expect(await fixed.question(input)).toEqual({ message: "How many?", schema: { type: "boolean" }, timeoutMs: 500 });
});

it.each([{ type: "string", pattern: "(a+)+" }, { $ref: "#" }, { type: "text" }])(
  "asks nobody if the model's schema is %j",
  async (schema) => {
    await expect(askPerson().question({ question: "?", schema })).rejects.toMatchObject({ code: "invalid_arguments" });
  },
);

it("converts a typed reply to the schema's type, or refuses it", async () => {
  expect(await readReply("5", { type: "integer" })).toEqual({ ok: true, value: 5 });
  expect((await readReply("five", { type: "integer" })).ok).toBe(false);
});
