// The work that every contender is given, as both it and the server know it.
import { createHash } from "node:crypto";

export const instructions = "You add numbers.";
export const prompt = "Add them all.";
export const add = { name: "add", description: "Add two numbers." };

/** Above every run here, and so never what ends one. */
export const stepLimit = 10_000;

export const argumentsAt = (step) => ({ a: step, b: 2345 });

/** The padding differs at each step, so that no store can share it between results. */
export function resultOf({ a, b }, bytes = 0) {
  const sum = `sum=${a + b};`;
  if (bytes === 0) return sum;
  const hash = createHash("shake256", { outputLength: bytes / 2 }).update(sum);
  return (sum + hash.digest("hex")).slice(0, bytes);
}

const words = ["All", " of", " them", " are", " added", " now."];
export const answerIn = (deltas = words.length) => Array.from({ length: deltas }, (_, at) => words[at % words.length]);
