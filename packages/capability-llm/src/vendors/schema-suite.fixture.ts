import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isRecord } from "@agent/contracts";

/** The folder `tests` of the JSON Schema Test Suite (MIT). Tests that read it are skipped where it is not given. */
export const suiteFolder = process.env.BELAY_SCHEMA_SUITE;

/** Each distinct schema of the suite, as a tool's whole input and as one field of it. */
export function suiteSchemas() {
  const texts = ["draft4", "draft7", "draft2019-09", "draft2020-12"].flatMap((draft) =>
    readdirSync(join(suiteFolder, draft), { recursive: true })
      .filter((name) => name.endsWith(".json"))
      .flatMap((name) => JSON.parse(readFileSync(join(suiteFolder, draft, name), "utf8")))
      .map(({ schema }) => JSON.stringify(schema, (key, value) => (key === "$schema" ? undefined : value))),
  );
  return [...new Set(texts)].flatMap((text) => {
    const field = JSON.parse(text.replace(/("\$ref":"#)(?=["/])/g, "$1/properties/v"));
    return [JSON.parse(text), { type: "object", properties: { v: field }, required: ["v"] }].filter(isRecord);
  });
}
