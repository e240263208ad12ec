import { textOf, textPart } from "@agent/contracts";
import { expect, it } from "vitest";
import { calling, setUp, toolOf } from "../../harness.fixture.ts";
import { guards } from "../../index.ts";
import { sourcesIn } from "./sources.ts";

const from = (text, role = "user") => sourcesIn([{ role, content: [textPart(text)] }]);

async function guarded(script, options, more = {}) {
  const ran = [];
  const tools = [toolOf("refund", "write", ({ n }) => ran.push(n)), toolOf("look", "read", () => "It is 40.")];
  return { ran, ...(await setUp(script, { tools, middleware: [guards.grounded(options)], ...more })) };
}

it("runs no call with a made-up id, and tells the model without repeating the id", async () => {
  const { run, ran, model } = await guarded([calling(["refund", 12345]), "Which order?"], { ids: ["n"] });
  expect(await run("I want my money back.")).toMatchObject({ output: "Which order?", actions: [] });
  expect(ran).toEqual([]);
  expect(textOf(model.requests[1].messages.at(-1).content)).toMatch(/^\D*refund did not run.* made up n\.\D*$/);
});

it("fails a run whose model keeps making it up", async () => {
  const { run, ran } = await guarded(Array(4).fill(calling(["refund", 9])), { ids: "n" });
  expect((await run("go")).error.code).toBe("too_many_corrections");
  expect(ran).toEqual([]);
});

it("takes an id from the user, the instructions or a result", async () => {
  const script = [calling(["refund", 7]), calling(["refund", 8]), calling("look"), calling(["refund", 40]), "Done."];
  const { run, ran } = await guarded(script, { ids: ["n"] }, { instructions: "This is about order 8." });
  await run("Refund 7.");
  expect(ran).toEqual([7, 8, 40]);
});

it("lets an amount be worked out once there is a result to work from", async () => {
  const script = [calling(["refund", 1000]), calling("look"), calling(["refund", 2000]), "Done."];
  const { run, ran } = await guarded(script, { amounts: ["n"] });
  await run("Refund half.");
  expect(ran).toEqual([2000]);
});

it.each([
  ["7", "status of #7 pls"],
  ["7", "order 007"],
  ["7", "注文７はどこ"],
  ["12", "orders 3,12"],
  ["1250", "order 1,250"],
  ["4111222", "it is 4111 222"],
  ["21", "Order Twenty-one"],
  ["17", "order seventeen"],
  ["AB-12", "it is ab 12"],
  ["12345678901234567890", "parcel 12345678901234567890"],
])("finds the id %s in %j", (id, text) => {
  expect(from(text).hasId(id)).toBe(true);
});

it.each([
  ["12", "order 123"],
  ["7", "order seventeen"],
  ["1", "someone has it"],
  ["AB-12", "order 12"],
  ["12345678901234567890", "parcel 12345678901234567891"],
])("does not find the id %s in %j", (id, text) => {
  expect(from(text).hasId(id)).toBe(false);
});

it("does not take the model's own words as a source", () => {
  expect(from("Order 7?", "assistant").hasId("7")).toBe(false);
});

it.each([
  [900, "give me nine back", true],
  [450, "refund 4.50", true],
  [450, "half of the $9", true],
  [1000, "refund all of order 3", false],
])("takes the amount %i from %j: %s", (amount, text, isGiven) => {
  expect(from(text).hasAmount(amount)).toBe(isGiven);
});

it("refuses options that name no argument", () => {
  expect(() => guards.grounded({})).toThrow(/guards\.grounded.*give ids or amounts/);
});
