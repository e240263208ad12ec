import { expect, it } from "vitest";
import { passagesOf } from "./passages.ts";

/** A turn that began at the first of these times, and went on at each of the others. */
const turn = (runId, ...times) => ({
  run: { runId, createdAt: times[0] },
  transcript: { threads: times.map((at) => ({ at })) },
});
const laidOut = (...turns) =>
  passagesOf(turns).map(({ turn, threads, isLast }) => `${turn.run.runId}${threads.length}${isLast ? "." : ""}`);

it("keeps a turn in one piece if nothing was said while it waited", () => {
  expect(laidOut(turn("a", "1", "2", "3"), turn("b", "4"))).toEqual(["a3.", "b1."]);
});

it("puts turns that go on later in the order in which they did", () => {
  expect(laidOut(turn("a", "1", "5", "7"), turn("b", "2", "4"), turn("c", "3"), turn("d", "6"))).toEqual(
    "a1 b1 c1. b1. a1 d1. a1.".split(" "),
  );
});
