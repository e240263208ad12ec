import { type JsonSchema, mapSubschemas } from "@agent/contracts";
import { keeping, withoutAllOfAndConst } from "./keywords.ts";

const honoured =
  /^(\$defs|\$ref|type|format|title|description|enum|items|prefixItems|m(in|ax)Items|m(in|ax)imum|(any|one)Of|properties|additionalProperties|required)$/;

/** A portable schema with only the keywords that Gemini supports. */
export function geminiSchema(portable: JsonSchema): JsonSchema {
  return mapSubschemas(keeping(withoutAllOfAndConst(portable), isHonoured), geminiSchema);
}

function isHonoured(keyword: string, value: unknown): boolean {
  if (keyword === "enum") return [value].flat().every((option) => /string|number/.test(typeof option));
  return honoured.test(keyword);
}
