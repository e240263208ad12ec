// Reads BFCL's questions and accepted answers in place, and draws the sample.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const categories = ["simple_python", "live_simple", "parallel"];

export const readRows = (file) =>
  readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));

export function readQuestions(folder) {
  return categories.flatMap((category) => {
    const answers = readRows(join(folder, "possible_answer", `${category}.jsonl`));
    const accepted = new Map(answers.map((row) => [row.id, row.ground_truth]));
    return readRows(join(folder, `${category}.jsonl`)).map(({ id, question: [messages], function: functions }) => {
      if (!accepted.has(id)) throw new Error(`The question ${id} has no accepted answer in ${folder}.`);
      return { id, category, messages, functions, accepted: accepted.get(id) };
    });
  });
}

/** The categories take turns, and a larger sample begins with the smaller one. The order of `questions` plays no part. */
export function sample(questions, { seed, perCategory }) {
  const rank = ({ id }) => createHash("sha256").update(`${seed}:${id}`).digest("hex");
  const shuffled = questions.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
  const groups = categories.map((name) => shuffled.filter(({ category }) => category === name));
  return Array.from({ length: perCategory }, (_, at) => groups.flatMap((group) => group[at] ?? [])).flat();
}
