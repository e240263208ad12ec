import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { outputText } from "./output-text.ts";

class Account {
  #cents = 41;
  get cents() {
    return this.#cents;
  }
}
class Sealed {
  #secret = 1;
  reveal = () => this.#secret;
}
const shared = { id: 1 };
const loop = new Map();
loop.set("self", [loop]);

it.each([
  [{ id: 2n ** 64n }, { id: "18446744073709551616" }],
  [new Map([["lamp", new Set([1, 2])]]), { lamp: [1, 2] }],
  [new Map([[shared, 1]]), [[{ id: 1 }, 1]]],
  [new Map().set(1, "a").set("1", "b"), JSON.parse('[[1, "a"], ["1", "b"]]')],
  [new Error("No stock."), { error: "No stock." }],
  [
    Object.assign(new Error("a", { cause: new Error("b") }), { code: 7 }),
    { error: "a", code: 7, cause: { error: "b" } },
  ],
  [new AggregateError([new Error("b")], "a"), { error: "a", errors: [{ error: "b" }] }],
  [
    [Number.NaN, -Infinity, Symbol("s"), /a/g, Object(1)],
    ["NaN", "-Infinity", "Symbol(s)", "/a/g", 1],
  ],
  [
    [new Date(0), new Date(Number.NaN)],
    ["1970-01-01T00:00:00.000Z", "Invalid Date"],
  ],
  [new URL("https://example.com/a"), "https://example.com/a"],
  [
    [Buffer.from("Zoë"), new Uint8Array([104, 105]).buffer, new DataView(new Uint8Array([0, 105]).buffer, 1)],
    ["Zoë", "hi", "i"],
  ],
  [
    [Buffer.from([255, 1]), new Uint8Array(3)],
    ["[Buffer: 2 bytes that are not text]", "[Uint8Array: 3 bytes that are not text]"],
  ],
  [new Float32Array([0.5, 2]), [0.5, 2]],
  [new Account(), "[Account, whose content cannot be shown]"],
  [Object.defineProperty({}, "hidden", { value: 1 }), {}],
  [Object.create(shared), { id: 1 }],
  [{ [Symbol("id")]: 1 }, { "Symbol(id)": 1 }],
  [new Sealed(), "[Sealed, whose content cannot be shown]"],
  [new WeakMap([[shared, 1]]), "[WeakMap, whose content cannot be shown]"],
  [function later() {}, "[Function later]"],
  [
    { a: shared, b: [shared, shared] },
    { a: { id: 1 }, b: [{ id: 1 }, { id: 1 }] },
  ],
  [loop, { self: ["[Circular]"] }],
  [
    {
      id: 1,
      toJSON() {
        return { ...this, more: 2 };
      },
    },
    { id: 1, more: 2 },
  ],
  [
    {
      id: 1,
      get total() {
        throw new Error("closed");
      },
    },
    { id: 1, total: "[It could not be read: closed]" },
  ],
])("writes a value as JSON without losing its data, alone and inside another (%#)", (value, json) => {
  expect(JSON.parse(outputText(value))).toEqual(json);
  expect(JSON.parse(outputText({ in: [value] }))).toEqual({ in: [json] });
});

it("gives text as it is, also from bytes", () => {
  expect(["hi", Buffer.from("hi"), undefined].map(outputText)).toEqual(["hi", "hi", "null"]);
});

it("writes plain JSON exactly as JSON.stringify does", () => {
  const odd = JSON.parse('{"__proto__":{"a":1},"toJSON":1,"constructor":{}}');
  fc.assert(
    fc.property(fc.jsonValue(), (json) => outputText([json, odd]) === JSON.stringify([json, odd])),
    { seed: 1, numRuns: 300 },
  );
});

it("hands plain data to JSON.stringify without copying it", () => {
  const rows = [{ id: 1, at: new Date(0), tags: [shared, shared], note: undefined }];
  const stringify = vi.spyOn(JSON, "stringify");
  outputText(rows);
  const [[written]] = stringify.mock.calls;
  stringify.mockRestore();
  expect(written).toBe(rows);
});

it("ends for objects that all refer to each other, for endless getters and for a long chain", () => {
  const people = Array.from({ length: 20 }, (_, id) => ({ id, friends: [] }));
  for (const person of people) person.friends.push(...people);
  expect(outputText(people)).toContain("[Shown earlier]");

  class Vector {
    get inverse() {
      return new Vector();
    }
  }
  expect(outputText(new Vector())).toContain("[Vector, whose content cannot be shown]");
  expect(outputText(Array.from({ length: 50_000 }).reduce((next) => ({ next }), {}))).toContain("[Nested too deeply]");
});
