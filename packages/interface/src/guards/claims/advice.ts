import { clip, type RunAction } from "@agent/contracts";
import { isSameSum, sumsIn } from "../sums.ts";
import type { Evidence } from "./evidence.ts";

// What a model is told when its answer claims too much. It must never be led to repeat work that is done or under way.

/**
 * What the advice is based on. `own` are this run's calls to the tool, `earlier` those of the rest of the
 * conversation, and `results` what tools have said.
 */
export type Facts = {
  own: readonly RunAction[];
  earlier: readonly RunAction[];
  results?: readonly string[];
  /** A result says that some such work was done, though not the work that was claimed. */
  hasEvidence?: boolean;
};

export const mostShown = 20;

const meanings: Record<RunAction["status"], string> = {
  done: "was done",
  failed: "failed",
  denied: "was denied",
  pending: "has not run yet",
  unknown: "may or may not have taken effect",
  undone: "was undone",
};

export function adviceOn(tool: string, { own, earlier, results = [], hasEvidence = false }: Facts): string {
  const known = results.length > 0 ? ` The results say: ${results.map((text) => clip(text, 300)).join(" ")}` : "";
  const again = "Answer the user again, and say only what really happened.";
  const before = earlier.length > 0 ? ` Earlier in this conversation: ${listed(earlier)}` : "";
  if (own.length > 0) return `${listed(own)}${before}${known} ${again}`;
  const notCalled = `You have not called ${tool} for this request`;
  if (earlier.length > 0 || hasEvidence)
    return `${notCalled}.${before}${known} Do not repeat any of that. Call ${tool} only if the user has just asked for a new one. If not, answer again, and say only what really happened.`;
  return `${notCalled}, so nothing was done.${known} If the user asked you to do it, call ${tool} now. If not, answer again without that claim.`;
}

/**
 * Names the wrong sum in `text` beside the right one. A small model that turned cents into dollars wrongly writes the
 * same again if it is only shown the record.
 */
export function sumToCorrect(text: string, evidence: readonly Evidence[]): string {
  const known = evidence.flatMap(({ amounts }) => amounts);
  const wrong = sumsIn(text).find((sum) => !known.some((one) => isSameSum(one, sum)));
  const [right, ...others] = new Set(known);
  if (wrong === undefined || right === undefined || others.length > 0) return "";
  const sum = right.toFixed(2);
  return ` As its sum, ${wrong.toFixed(2)} is wrong: ${Math.round(right * 100)} cents is ${sum}, so write ${sum}.`;
}

function listed(calls: readonly RunAction[]): string {
  return calls
    .slice(-mostShown)
    .map(({ tool, input, status }) => `${callText(tool, input)} ${meanings[status]}.`)
    .join(" ");
}

export function callText(tool: string, input: unknown): string {
  return `${tool} ${clip(JSON.stringify(input), 300)}`;
}
