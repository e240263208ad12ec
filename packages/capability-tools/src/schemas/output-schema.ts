import {
  assertStorable,
  BelayError,
  isJson,
  isRecord,
  type Json,
  type JsonSchema,
  mapSubschemas,
  messageOf,
  type OutputSchema,
  type Validation,
} from "@agent/contracts";
import { parseExact } from "../arguments/exact-json.ts";
import { readValue } from "../arguments/read-arguments.ts";
import { inputSchemaOf, type Schema } from "./input-schema.ts";

const maxProblems = 10;

/**
 * Loads an agent's `output` schema, by which an answer is converted and validated as a tool's arguments are. Rejects if
 * the schema cannot be used.
 */
export async function outputSchemaOf(given: Schema<unknown>): Promise<OutputSchema> {
  const { inputSchema: own, load, validate } = inputSchemaOf(given, { jsonOnly: true });
  if (!Object.keys(own).some((keyword) => /^(type|properties|items|enum|const|(any|one|all)Of|\$ref)$/.test(keyword))) {
    throw new Error("it would allow anything. Write a JSON Schema, as in { type: object, properties: { ... } }");
  }
  await load?.();
  // Vendors can enforce a schema only for an object, so any other type is wrapped as { value: ... }.
  const isWrapped = own.type !== "object";

  async function read(text: string): Promise<Validation> {
    let checked: Validation;
    try {
      const respelled = new Set<number>();
      const answer = parseExact(jsonIn(text), respelled);
      const isBoxed = isWrapped && isRecord(answer) && Object.keys(answer).join() === "value";
      checked = await validate(readValue(isBoxed ? (answer.value as Json) : answer, own, respelled));
    } catch (error) {
      if (!(error instanceof SyntaxError)) return { ok: false, problems: [messageOf(error)] };
      // The parser quotes the text, which would bring back what a guard removes from the reply.
      const why = error.message.replace(/(^|, )(\.\.\.)?".*"(\.\.\.)? is not valid JSON$/s, "");
      return { ok: false, problems: [`it is not valid JSON${why && `: ${why}`}`] };
    }
    if (!checked.ok) return { ok: false, problems: checked.problems.slice(0, maxProblems) };
    if (isStorableJson(checked.value)) return checked;
    const message =
      "The output schema turns the answer into something that is not JSON, such as a Date. An outcome is stored as JSON, so convert it after the run.";
    throw new BelayError("invalid_config", message);
  }

  return { schema: isWrapped ? wrapped(own) : own, read };
}

function isStorableJson(value: unknown): boolean {
  try {
    assertStorable(value);
    return isJson(value);
  } catch {
    return false;
  }
}

/** The content of the text's one fenced block. With no block, or with several to choose from, it is the whole text. */
export function jsonIn(text: string): string {
  const pieces = text.split(/^[ \t]*```(?:json)?|```[ \t]*\r?$/im);
  return (pieces.length === 3 ? (pieces[1] ?? "") : text).trim();
}

function wrapped(schema: JsonSchema): JsonSchema {
  const moved = (inner: JsonSchema): JsonSchema => {
    const copy = mapSubschemas(inner, moved);
    if (typeof copy.$ref === "string") copy.$ref = copy.$ref.replace(/^#(?=\/|$)/, "#/properties/value");
    return copy;
  };
  return { type: "object", properties: { value: moved(schema) }, required: ["value"], additionalProperties: false };
}
