import { expect, it } from "vitest";
import { mapSubschemas, referredTo } from "./json-schema.ts";

it("follows a reference within the document, through its escapes", () => {
  const root = { $defs: { "a/b ~1": { type: "string" } } };
  const references = ["#/$defs/a~1b%20~01", "#", "#/$defs/absent/x", "other.json#/$defs"];
  expect(references.map((one) => referredTo(one, root))).toEqual([{ type: "string" }, root, undefined, undefined]);
});

it("changes subschemas, and no data that looks like one", () => {
  const schema = { properties: { a: {} }, anyOf: [{}, true], items: {}, default: { items: {} } };
  const changed = { changed: true };
  expect(mapSubschemas(schema, () => changed)).toEqual({
    properties: { a: changed },
    anyOf: [changed, true],
    items: changed,
    default: { items: {} },
  });
});
