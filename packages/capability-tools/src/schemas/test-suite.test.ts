import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { tool } from "../tool.ts";

// BELAY_SCHEMA_SUITE is the folder `tests` of the JSON Schema Test Suite (MIT).
const folder = process.env.BELAY_SCHEMA_SUITE;

/**
 * Why a verdict may differ from the suite's. Each pattern is matched against "file: group: case", or against
 * "file: group: error" for a schema that is refused. docs/reference/schemas.md lists the same differences.
 */
const differences = {
  "another document is never fetched": /: can't resolve reference /,
  "formats are enforced, so that the model can correct a value": /^format: .* is only an annotation by default$/,
  "keywords beside $ref apply in every draft, as their authors mean": /^ref: ref overrides any sibling keywords: /,
  "no vocabulary can be switched off": /^vocabulary: /,
  "ajv skips a field named __proto__": /^properties: .*: __proto__ not valid$/,
  "ajv follows a dynamic reference only to the root": /^dynamicRef: |^recursiveRef: |with \$(dynamic|recursive)Ref: /,
  "ajv does not count all that was evaluated":
    /^unevaluated\w+: .*(contains|with nested items:|if without then and else|then not defined)/,
};

/** A tool's arguments are an object, so the suite's schema becomes that of one field. */
function toolFor(schema, $schema) {
  // With an id, the schema stays the document that its references point into.
  const refers = /"\$(r|dynamicR|recursiveR)ef"/.test(JSON.stringify(schema));
  const value = refers ? { [$schema.includes("04") ? "id" : "$id"]: "https://example.com/case", ...schema } : schema;
  return tool({ name: "t", description: "d", input: { $schema, properties: { value } }, execute() {} });
}

async function disagreements({ schema, tests }, $schema) {
  const found = [];
  try {
    const { validate } = toolFor(schema, $schema);
    for (const { description, data, valid } of tests) {
      if ((await validate({ value: data })).ok !== valid) found.push(description);
    }
  } catch (error) {
    return tests.map(() => error.message);
  }
  return found;
}

// Each row has the number of cases, and the number of those that differ.
it.skipIf(!folder).each([
  ["draft4", "http://json-schema.org/draft-04/schema#", 610, 23],
  ["draft6", "http://json-schema.org/draft-06/schema#", 829, 29],
  ["draft7", "http://json-schema.org/draft-07/schema#", 913, 25],
  ["draft2019-09", "https://json-schema.org/draft/2019-09/schema", 1227, 55],
  ["draft2020-12", "https://json-schema.org/draft/2020-12/schema", 1257, 93],
])(
  "agrees with the JSON Schema Test Suite for %s, but for the known differences",
  async (draft, $schema, ...counts) => {
    const found = [];
    let cases = 0;
    for (const file of readdirSync(join(folder, draft)).filter((name) => name.endsWith(".json"))) {
      for (const group of JSON.parse(readFileSync(join(folder, draft, file), "utf8"))) {
        cases += group.tests.length;
        for (const what of await disagreements(group, $schema))
          found.push(`${file.slice(0, -5)}: ${group.description}: ${what}`);
      }
    }
    expect(found.filter((one) => !Object.values(differences).some((known) => known.test(one)))).toEqual([]);
    expect([cases, found.length]).toEqual(counts);
  },
);
