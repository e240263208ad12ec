import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { yieldIfDue } from "./yielding.ts";

let now = 0;
let turn = 0;
let counter: NodeJS.Immediate;

beforeEach(async () => {
  await new Promise(setImmediate);
  [now, turn] = [0, 0];
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const count = () => {
    turn++;
    counter = setImmediate(count);
  };
  counter = setImmediate(count);
});
afterEach(() => {
  clearImmediate(counter);
  vi.restoreAllMocks();
});

/** Does pieces of work that take 1 ms each, and gives the turn of the loop in which each was done. */
async function work(pieces: number): Promise<number[]> {
  const turns = [];
  while (turns.length < pieces) {
    await yieldIfDue();
    turns.push(turn);
    now++;
  }
  return turns;
}

const mostInOneTurn = (turns: number[]) => Math.max(...turns.map((one) => turns.filter((t) => t === one).length));

it("lets short work finish without a turn of the loop", async () => {
  expect(new Set(await work(4))).toEqual(new Set([0]));
});

it("yields after about 5 ms, also across many short jobs", async () => {
  const turns = [];
  for (let job = 0; job < 100; job++) turns.push(...(await work(2)));
  expect(mostInOneTurn(turns)).toBeLessThan(8);
  expect(new Set(turns).size).toBeLessThan(40);
});

it("holds the loop no longer for twenty long jobs than for a few, and serves them in turn", async () => {
  const jobs = await Promise.all(Array.from({ length: 20 }, () => work(60)));
  expect(mostInOneTurn(jobs.flat())).toBeLessThan(30);
  expect(Math.max(...jobs.map((turns) => turns[10]))).toBeLessThan(Math.min(...jobs.map((turns) => turns[59])));
});

it("leaves other work several turns between two slices", async () => {
  const turns = [...new Set(await work(30))].slice(1);
  expect(turns.length).toBeGreaterThan(2);
  for (let at = 1; at < turns.length; at++) expect(turns[at] - turns[at - 1]).toBeGreaterThan(10);
});

it("goes on sooner when other work makes the turns long", async () => {
  const long = work(30);
  for (let passed = 0; passed < 20; passed++, now += 50) await new Promise(setImmediate);
  expect((await long).at(-1)).toBeLessThan(10);
});

it("does not make a short job wait behind long ones", async () => {
  const long = Promise.all(Array.from({ length: 10 }, () => work(100)));
  for (let passed = 0; passed < 3; passed++) await new Promise(setImmediate);
  const began = turn;
  expect((await work(3)).at(-1)).toBe(began);
  await long;
});

it.each([
  { pieceMs: 20, streams: true, pauses: [30, 30] },
  { pieceMs: 500, streams: true, pauses: [200, 200] },
  { pieceMs: 20, streams: false, pauses: [] },
])(
  "pauses for $pauses ms between pieces of $pieceMs ms, if streaming is $streams",
  async ({ pieceMs, streams, pauses }) => {
    const asked = [];
    // The module takes its timer at import, so this test loads a copy of it.
    vi.stubGlobal("setTimeout", (wake, ms) => asked.push(ms) && setImmediate(wake));
    vi.resetModules();
    const copy = await import("./yielding.ts").finally(() => vi.unstubAllGlobals());
    for (let piece = 0; piece < 4; piece++) {
      await copy.yieldIfDue();
      now += pieceMs;
      if (streams) copy.noteDelta();
    }
    expect(asked).toEqual(pauses);
  },
);
