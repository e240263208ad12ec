import { expect, it } from "vitest";
import { addPartialArgument } from "./partial-arguments.ts";

it("builds nested arguments from their pieces, whatever their names", () => {
  const args = {};
  const pieces = [
    { jsonPath: "$.stops[0].city", stringValue: "Os" },
    { jsonPath: "$.stops[0].city", stringValue: "lo" },
    { jsonPath: "$.stops[1]", nullValue: "NULL_VALUE" },
    { jsonPath: "$['a.b']", boolValue: false },
    { jsonPath: "$.__proto__.n", numberValue: 0 },
  ];
  expect(pieces.map((piece) => addPartialArgument(args, piece))).not.toContain(false);
  expect(JSON.stringify(args)).toBe('{"stops":[{"city":"Oslo"},null],"a.b":false,"__proto__":{"n":0}}');
});

it.each(["$", "$.a[", "$.list[9]", "$.list.name", "$.word.more"])("refuses the path %s", (jsonPath) => {
  expect(addPartialArgument({ list: [], word: "a" }, { jsonPath, numberValue: 1 })).toBe(false);
});
