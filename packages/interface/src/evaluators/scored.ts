import type { Evaluation } from "@agent/contracts";

/**
 * Makes an evaluation from one entry for each rule: the text of its problem, false if the rule is kept, or undefined
 * if it was not given. The score is the share of the given rules that are kept.
 */
export function scored(rules: readonly (string | false | 0 | undefined)[]): Evaluation {
  const findings = rules.filter((finding) => finding !== undefined);
  const problems = findings.filter((finding) => typeof finding === "string");
  return { score: 1 - problems.length / findings.length, pass: problems.length === 0, problems };
}
