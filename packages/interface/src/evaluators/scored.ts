import type { Evaluation } from "@agent/contracts";

/** Of each rule: its problem, false if it is kept, or nothing if it was not given. The score is the share that is kept. */
export function scored(rules: readonly (string | false | 0 | undefined)[]): Evaluation {
  const findings = rules.filter((finding) => finding !== undefined);
  const problems = findings.filter((finding) => typeof finding === "string");
  return { score: 1 - problems.length / findings.length, pass: problems.length === 0, problems };
}
