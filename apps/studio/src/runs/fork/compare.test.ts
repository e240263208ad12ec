import { expect, it } from "vitest";
import { compare, sharedStart } from "./compare.ts";

const call = (input, output) => ({
  type: "call",
  tool: "look",
  input,
  output,
  status: output ? "ok" : "open",
  nodes: [],
});
const step = (number, text, ...calls) => ({ type: "step", step: number, nodes: [{ type: "model", text }, ...calls] });
const run = (status, ...nodes) => ({ status, nodes, output: status === "done" ? "bye" : undefined });
const source = run("done", step(1, "", call({ a: 1, b: 2 }, "seen")), step(2, "bye"));

it.each([
  [
    "the same work, with keys in another order",
    run("done", step(1, "", call({ b: 2, a: 1 }, "seen")), step(2, "bye")),
    [],
  ],
  ["other arguments", run("done", step(1, "", call({ a: 2 }, "gone")), step(2, "no")), [["Step 1", 0]]],
  ["another result", run("done", step(1, "", call({ a: 1, b: 2 }, "gone")), step(2, "no")), [["Step 1", 1]]],
  ["a step that was never taken", run("failed", source.nodes[0]), [["Step 2", 0]]],
  ["another ending", run("cancelled", ...source.nodes), [["Ending", 0]]],
  ["a call that has no result yet", run("paused", step(1, "", call({ a: 1, b: 2 }))), []],
  ["a reply that has yet to come", run("running", source.nodes[0], step(2)), []],
])("marks only the first difference, given %s", (_, fork, expected) => {
  const marked = compare(source, fork, 1).filter(({ first }) => first !== undefined);
  expect(marked.map(({ title, first }) => [title, first])).toEqual(expected);
});

it("leaves out the steps that were kept", () => {
  expect(compare(source, run("done", step(2, "bye")), 2).map(({ title }) => title)).toEqual(["Step 2", "Ending"]);
});

it.each([
  ["Refund 100 now", "Refund 150 now", "Refund "],
  ["Refund 10", "Refund 100", "Refund "],
  ["ok 😀", "ok 😁", "ok "],
  ["same", "same", "same"],
])("parts %j from %j between words", (one, other, start) => {
  expect(one.slice(0, sharedStart(one, other))).toBe(start);
});
