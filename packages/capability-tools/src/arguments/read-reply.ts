import type { Json, JsonSchema, Validation } from "@agent/contracts";
import { jsonSchemaValidator } from "../schemas/json-schema-validator.ts";
import { readValue } from "./read-arguments.ts";

/**
 * Validates a person's reply to a question. It is converted as arguments are, so a typed `5` can be a number. For a
 * reply that was JSON text, `respelled` is what `parseExact` found.
 */
export function readReply(reply: Json, schema: JsonSchema, respelled?: Set<number>): Promise<Validation> {
  return jsonSchemaValidator(schema, { once: true }).validate(readValue(reply, schema, respelled));
}
