// The scores as a Markdown table, and the questions on which the contenders did not do the same.
import { isDeepStrictEqual } from "node:util";
import { categories } from "./questions.mjs";
import { isCorrect } from "./score.mjs";

/** Wilson's 95% interval for a proportion. */
export function interval(right, total) {
  const z = 1.96;
  const spread = z * Math.sqrt((right * (total - right)) / total + z ** 2 / 4);
  return [-spread, spread].map((offset) => Math.max(0, right + z ** 2 / 2 + offset) / (total + z ** 2));
}

function score(verdicts) {
  const right = verdicts.filter(Boolean).length;
  const percent = (share) => Math.round(share * 100);
  const [low, high] = interval(right, verdicts.length).map(percent);
  return `${right} of ${verdicts.length}, ${percent(right / verdicts.length)}% (${low} to ${high})`;
}

export function report(questions, results, names) {
  const executed = ({ id }, name, stepCount) =>
    results
      .get(id)
      [name].slice(0, stepCount)
      .flatMap((step) => step.executed);
  const isRight = (question, name, stepCount) => isCorrect(question, executed(question, name, stepCount));
  const line = (cells) => `| ${cells.join(" | ")} |`;
  const row = (label, some, stepCount) =>
    line([label, ...names.map((name) => score(some.map((question) => isRight(question, name, stepCount))))]);
  const inCategory = (name) => questions.filter(({ category }) => category === name);

  function differences(label, stepCount) {
    const differing = questions.filter((question) => {
      const [first, ...others] = names.map((name) => executed(question, name, stepCount));
      return others.some((calls) => !isDeepStrictEqual(calls, first));
    });
    const winners = (question) => names.filter((name) => isRight(question, name, stepCount)).join(", ") || "neither";
    return [
      `\nDifferent calls ran ${label} on ${differing.length} of ${questions.length}:`,
      ...differing.map((question) => `  ${question.id}, right: ${winners(question)}`),
    ];
  }

  return [
    line(["", ...names]),
    line(["", ...names].map(() => "---")),
    ...categories.map((name) => row(name, inCategory(name), 1)),
    row("All, first reply", questions, 1),
    row("All, with one correction", questions, 2),
    ...differences("after the first reply", 1),
    ...differences("with one correction", 2),
  ].join("\n");
}
