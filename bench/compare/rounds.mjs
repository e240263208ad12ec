// Contenders take turns, so that a change in the machine's load falls on all of them.
import { createStage, onStage } from "./stage.mjs";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function medians(samples) {
  const figures = Object.keys(samples[0]).map((key) => [key, median(samples.map((sample) => sample[key]))]);
  return { ...Object.fromEntries(figures), rounds: samples.length };
}

/**
 * Resolves to each contender with the medians of what `sample` gave, or with the `error` that put it out.
 * One that has taken `budgetMs` sits out the remaining rounds.
 */
async function takeTurns(contenders, { rounds, warmUps = 0, budgetMs = Number.POSITIVE_INFINITY }, sample) {
  const entries = contenders.map((contender) => ({ contender, samples: [], spentMs: 0 }));
  for (let round = -warmUps; round < rounds; round++) {
    for (const entry of entries.filter(({ error, spentMs }) => error === undefined && spentMs < budgetMs)) {
      const began = performance.now();
      try {
        const figures = await sample(entry.contender);
        if (round < 0) continue;
        entry.samples.push(figures);
        entry.spentMs += performance.now() - began;
      } catch (error) {
        entry.error = error.message;
        process.exitCode = 1;
      }
    }
  }
  return entries.map(({ contender, samples, error }) => ({
    ...contender,
    ...(error === undefined ? medians(samples) : { error }),
  }));
}

/** Each round starts afresh: `sample(stage, contender)` gives its figures. */
export const coldRounds = (contenders, plan, sample) =>
  takeTurns(contenders, plan, (contender) => onStage(contender, (stage) => sample(stage, contender)));

/** Processes last through all rounds: `prepare(stage, contender)` gives the function that takes one. */
export async function warmRounds(contenders, plan, prepare) {
  const stages = new Map(contenders.map((contender) => [contender, createStage(contender)]));
  const samplers = new Map();
  try {
    return await takeTurns(contenders, plan, async (contender) => {
      if (!samplers.has(contender)) samplers.set(contender, await prepare(stages.get(contender), contender));
      return samplers.get(contender)();
    });
  } finally {
    for (const stage of stages.values()) await stage.dispose();
  }
}
