import { expect, it } from "vitest";
import { aliasedSchema, anthropicRefuses, withAliases, withRealKeys } from "./key-aliases.ts";

const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const text = { type: "string" };
const query = object({ $top: { type: "integer" } }, { required: ["$top"] });
const sentKeys = (schema) => Object.keys(aliasedSchema(schema, anthropicRefuses).properties);
const [top] = sentKeys(query);

it("gives each refused key an alias of its own, and leaves the others", () => {
  const refused = ["$top", "@top", "filter[id]", "a b", "名称", "地址", "", `${"k".repeat(64)}1`, `${"k".repeat(64)}2`];
  const accepted = [top, "_top", "a.b-c", "required", "__proto__"];
  const keys = [...refused, ...accepted];
  const schema = object(Object.fromEntries(keys.map((key) => [key, text])), { required: keys });
  const sent = sentKeys(schema);

  expect([new Set(sent).size, sent.slice(refused.length)]).toEqual([keys.length, accepted]);
  for (const key of sent) expect(key).toMatch(/^[a-zA-Z0-9_.-]{1,64}$/);
  const { required, properties } = aliasedSchema(schema, anthropicRefuses);
  expect([required, properties[sent[4]].description]).toEqual([sent, '(key: "名称")']);
  const written = (names) => JSON.stringify(Object.fromEntries(names.map((name, at) => [name, `${at}`])));
  expect(withRealKeys(written(sent), schema)).toBe(written(keys));
  expect(withAliases(written(keys), schema, anthropicRefuses)).toBe(written(sent));
});

it.each([
  ["an object", query, '{"KEY": 12345678901234567891}'],
  ["an array", { type: "array", items: query }, '[{"KEY":1.10},{"KEY" : 2}]'],
  ["a tuple", { type: "array", items: [{}, query] }, '[{"$top":[1,2]},{"KEY":1}]'],
  ["a map's values", { type: "object", additionalProperties: query }, '{"$top":{"KEY":1}}'],
  ["a pattern's values", { type: "object", patternProperties: { "^a": query } }, '{"a":{"KEY":1}}'],
  ["a union", { oneOf: [text, { anyOf: [{ allOf: [query] }] }] }, '{"KEY":1}'],
  ["a condition", { if: { required: ["a"] }, else: query }, '{"KEY":1}'],
  ["a list of required keys", { required: ["$top"] }, '{"KEY":1}'],
  ["a reference", { $ref: "#/$defs/query" }, '{"KEY":1}'],
  ["recursion", object({ $top: { $ref: "#/properties/v" } }), '{"KEY":{"KEY":{"KEY":{}}}}'],
  ["an object sent as a string", query, String.raw`"{\"KEY\":1}"`],
])("renames a key in %s both ways, and changes nothing else", (_, v, value) => {
  const schema = object({ note: text, free: { type: "object" }, v }, { $defs: { query } });
  const data = `"note":${JSON.stringify(`{"$top":1,"${top}":1}`)},"free":{"$top":1,"${top}":[2]}`;
  const [real, sent] = ["$top", top].map((key) => `{${data}, "v": ${value.replaceAll("KEY", () => key)}}`);
  expect([withAliases(real, schema, anthropicRefuses), withRealKeys(sent, schema)]).toEqual([sent, real]);
  expect(withRealKeys(real, schema)).toBe(real);
});

it("leaves arguments that are not JSON for validation to refuse", () => {
  for (const broken of ["", `{"${top}": `]) expect(withRealKeys(broken, query)).toBe(broken);
});
