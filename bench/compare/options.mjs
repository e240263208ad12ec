// The command line.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { contenders } from "./contenders.mjs";
import { measures } from "./measures.mjs";

const flags = ["only", "contenders", "rounds", "paused", "profile"];

function refuse(message) {
  console.error(
    `${message}\nThe flags are ${flags.map((flag) => `--${flag}`).join(", ")}: see docs/reference/performance.md.`,
  );
  process.exit(2);
}

function parse(args) {
  const options = Object.fromEntries(flags.map((flag) => [flag, { type: "string" }]));
  try {
    return parseArgs({ args, options, allowPositionals: true }).values;
  } catch (error) {
    return refuse(error.message);
  }
}

function choose(list, known) {
  const names = list?.split(",") ?? known;
  const unknown = names.find((name) => !known.includes(name));
  return unknown === undefined ? names : refuse(`There is no "${unknown}". Choose from ${known.join(", ")}.`);
}

function count(text, least) {
  if (text === undefined) return undefined;
  return /^\d+$/.test(text) && text >= least ? Number(text) : refuse(`"${text}" is not a count of ${least} or more.`);
}

export function readOptions(args) {
  const given = parse(args);
  const only = choose(given.only, Object.keys(measures));
  const names = choose(given.contenders, [...new Set(contenders.flatMap(({ family, name }) => [family, name]))]);
  // Ratios are to the bare loop, so it always runs.
  const chosen = contenders.filter(({ family, name }) => ["bare", ...names].some((n) => n === family || n === name));
  const profile = given.profile && resolve(given.profile);
  return {
    measures: Object.entries(measures).filter(([name]) => only.includes(name)),
    contenders: chosen.map((contender) => ({ ...contender, profile })),
    rounds: count(given.rounds, 1),
    paused: count(given.paused, 2000),
  };
}
