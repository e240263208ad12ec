import { expect, it } from "vitest";
import { jsonSize } from "./json-size.ts";

it.each([
  ["7", { depth: 0, values: 1, containers: 0, names: 0 }],
  ["[ ]", { depth: 1, values: 1, containers: 1, names: 0 }],
  ['[{"a":1,"b":[null]}, {"a":{}}]', { depth: 3, values: 7, containers: 5, names: 2 }],
  [JSON.stringify(['"[{,:', "\\", '\\"]', {}]), { depth: 2, values: 5, containers: 2, names: 0 }],
  ['["never closed [[[', { depth: 1, values: 2, containers: 1, names: 0 }],
])("measures %s", (text, size) => {
  expect(jsonSize(text, { names: 10 })).toEqual(size);
});

it.each(["depth", "values", "containers", "names"])("stops as soon as the limit on %s is passed", (limit) => {
  const text = '{"a":{"b":{"c":{"d":{"e":1}}}}}';
  expect(jsonSize(text, { [limit]: 2 })).toMatchObject({ [limit]: 3, over: limit });
  expect(jsonSize(text, { [limit]: 6 }).over).toBeUndefined();
});
