import { describe, expect, it } from "vitest";
import { categories, sample } from "../bench/bfcl/questions.mjs";
import { interval } from "../bench/bfcl/report.mjs";
import { toJsonSchema } from "../bench/bfcl/request.mjs";
import { isCorrect } from "../bench/bfcl/score.mjs";

const properties = {
  loaf: { type: "string" },
  count: { type: "integer" },
  hours: { type: "float" },
  seeds: { type: "array", items: { type: "string" } },
  oven: { type: "dict" },
  trays: { type: "array", items: { type: "dict" } },
};
const functions = [{ name: "bakery.bake", parameters: { type: "dict", properties, required: ["loaf"] } }];
const question = (...answers: object[]) => ({ functions, accepted: answers.map((each) => ({ "bakery.bake": each })) });
const calls = (...inputs: object[]) => inputs.map((input) => ({ name: "bakery_bake", input }));

describe("the scorer", () => {
  it.each([
    ["ignores case, spaces and some punctuation", { loaf: ["Pain d'epi, no. 2"] }, { loaf: 'pain-d"epi no2' }, true],
    ["minds other punctuation", {}, { loaf: "rye!" }, false],
    ["takes any accepted value", { count: [2, 3] }, { count: 3 }, true],
    ["refuses a number written as text", { count: [2] }, { count: "2" }, false],
    ["refuses empty text for an optional number", { count: [2, ""] }, { count: "" }, false],
    ["lets an optional argument be left out", { count: [2, ""] }, {}, true],
    ["wants an argument that the answer needs", { count: [2] }, {}, false],
    ["refuses an argument that the answer lacks", {}, { count: 2 }, false],
    ["refuses an argument that the tool lacks", { salt: [1] }, { salt: 1 }, false],
    ["takes a variable's name for a number", { hours: ["rise_time"] }, { hours: "rise_time" }, true],
    ["wants a variable's name exactly", { hours: ["rise_time"] }, { hours: "Rise time" }, false],
    ["is loose about a list's strings", { seeds: [["poppy", "flax"]] }, { seeds: ["Poppy", "FLAX"] }, true],
    ["minds a list's order", { seeds: [["poppy", "flax"]] }, { seeds: ["flax", "poppy"] }, false],
    ["takes an empty list for an optional one", { seeds: [["flax"], ""] }, { seeds: [] }, true],
    [
      "reads an object's fields as answers",
      { oven: [{ mode: ["fan"], rack: [1, ""] }] },
      { oven: { mode: "Fan" } },
      true,
    ],
    ["refuses an object's extra field", { oven: [{ mode: ["fan"] }] }, { oven: { mode: "fan", rack: 1 } }, false],
    ["reads a list of objects", { trays: [[{ size: [1, 2] }]] }, { trays: [{ size: 2 }] }, true],
  ])("%s", (_, answer, input, verdict) => {
    expect(isCorrect(question({ loaf: ["rye"], ...answer }), calls({ loaf: "rye", ...input }))).toBe(verdict);
  });

  it("wants the right tool, and what its schema requires", () => {
    expect(isCorrect(question({ loaf: ["rye"] }), [{ name: "bake", input: { loaf: "rye" } }])).toBe(false);
    expect(isCorrect(question({ loaf: ["rye", ""] }), calls({}))).toBe(false);
  });

  it("wants one call for each answer, in any order", () => {
    const [rye, spelt] = [{ loaf: "rye" }, { loaf: "spelt" }];
    const both = question({ loaf: ["rye"] }, { loaf: ["spelt"] });
    const tries = [calls(spelt, rye), calls(), calls(rye), calls(rye, rye), calls(rye, spelt, rye)];
    expect(tries.map((made) => isCorrect(both, made))).toEqual([true, false, false, false, false]);
  });
});

describe("the sample", () => {
  const all = categories.flatMap((category: string) =>
    Array.from({ length: 40 }, (_, at) => ({ id: `${category}_${at}`, category })),
  );
  const drawn = sample(all, { seed: 1, perCategory: 5 });

  it("takes the categories in turn, and no question twice", () => {
    expect(drawn.map(({ category }: { category: string }) => category)).toEqual(Array(5).fill(categories).flat());
    expect(new Set(drawn).size).toBe(15);
  });

  it("depends on the seed, and not on the order or the size", () => {
    expect(sample(all.toReversed(), { seed: 1, perCategory: 9 }).slice(0, 15)).toEqual(drawn);
    expect(sample(all, { seed: 2, perCategory: 5 })).not.toEqual(drawn);
  });
});

it("converts Python's type names, and keeps a field that is named like a keyword", () => {
  const pair = { type: "tuple", items: { type: "float" }, optional: true };
  expect(toJsonSchema({ type: "dict", properties: { optional: pair, type: { type: "any" } } })).toEqual({
    type: "object",
    properties: { optional: { type: "array", items: { type: "number" } }, type: {} },
  });
});

it("gives Wilson's interval", () => {
  expect(interval(50, 100)).toEqual([expect.closeTo(0.4038, 4), expect.closeTo(0.5962, 4)]);
  expect(interval(0, 10)).toEqual([expect.closeTo(0, 4), expect.closeTo(0.2775, 4)]);
});
