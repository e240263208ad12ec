import type { ReplyProblem } from "@agent/contracts";

// The verdict `correct` turns a reply into one with a problem, like a call that cannot be parsed: the model is told
// and tries again, within `limits.corrections`.

/** A problem that middleware raised. `by` has the place and name of each that did. */
export type Correction = ReplyProblem & { by: string[] };

export function correctionBy(middleware: string, reason: string): Correction {
  return { code: "corrected", message: reason, by: [middleware] };
}

export function joined(first: Correction | undefined, second: Correction | undefined): Correction | undefined {
  if (!first || !second) return first ?? second;
  return { ...first, message: `${first.message}\n${second.message}`, by: [...first.by, ...second.by] };
}

export function isCorrection(problem: ReplyProblem | undefined): problem is Correction {
  return problem !== undefined && "by" in problem;
}
