import { type JsonSchema, mapSubschemas } from "@agent/contracts";
import { keeping } from "./keywords.ts";

/** llama.cpp gives up on a whole grammar if one bound on a length or a count reaches 2,000. */
const maxBound = 500;

/** A portable schema without the keywords that llama.cpp's server fails to turn into a grammar. */
export function llamaCppSchema(portable: JsonSchema): JsonSchema {
  return mapSubschemas(keeping(portable, isConvertible), llamaCppSchema);
}

function isConvertible(keyword: string, value: unknown): boolean {
  if (/^m(in|ax)(Length|Items)$/.test(keyword)) return Number(value) <= maxBound;
  // A pattern must be anchored at both ends and nowhere else. Most escapes, such as `\d`, break the grammar, and so do
  // long repeats.
  return keyword !== "pattern" || (/^\^[^\\$]*\$$/.test(String(value)) && !/\d{3}[,}]/.test(String(value)));
}
