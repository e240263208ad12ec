import { type CallNode, isSameJson, type Json, outputText, type RunNode } from "@agent/contracts";
import { callStatus } from "../../waterfall/labels.ts";
import { stepsOf } from "../../waterfall/rows.ts";

/**
 * One thing that a run said, called or was given. If it has a `value`, that is compared in place of its text, since the
 * order of keys is no difference. A line that `isPending` has no final text yet.
 */
export type Line = { label: string; text: string; value?: Json; isPending?: boolean };

/**
 * What the two runs did at one step, or how they ended. The pair that holds the first difference has `first`, which is
 * the index of that line.
 */
export type Pair = { title: string; source: Line[]; fork: Line[]; first?: number };

/** A run's part of a pair. While it `isOpen`, more lines may come. */
type Side = { lines: Line[]; isOpen: boolean };

/** Pairs the steps of two runs from the step `from` on, and then their endings. Ids, times and costs are not compared. */
export function compare(source: RunNode, fork: RunNode, from: number): Pair[] {
  const steps = [...new Set([...stepsOf(source), ...stepsOf(fork)])].filter((step) => step >= from);
  const parts = [
    ...steps
      .toSorted((a, b) => a - b)
      .map((step) => ({ title: `Step ${step}`, of: (run: RunNode) => stepOf(run, step) })),
    { title: "Ending", of: endingOf },
  ];
  let isSameSoFar = true;
  return parts.map(({ title, of }) => {
    const [left, right] = [of(source), of(fork)];
    const verdict = isSameSoFar ? firstDifference(left, right) : undefined;
    isSameSoFar &&= verdict === "same";
    return { title, source: left.lines, fork: right.lines, first: typeof verdict === "number" ? verdict : undefined };
  });
}

/** What a run has yet to do is no difference, so the verdict is then "undecided". */
function firstDifference(left: Side, right: Side): number | "same" | "undecided" {
  for (let at = 0; at < Math.max(left.lines.length, right.lines.length); at++) {
    if ([left, right].some(({ lines, isOpen }) => (at < lines.length ? lines[at]?.isPending : isOpen)))
      return "undecided";
    const [one, other] = [left.lines[at], right.lines[at]];
    if (!one || one.label !== other?.label || !isSameJson(one.value ?? one.text, other.value ?? other.text)) return at;
  }
  return "same";
}

function stepOf(run: RunNode, step: number): Side {
  const nodes = run.nodes
    .filter((node) => "step" in node && node.step === step)
    .flatMap((node) => (node.type === "step" ? node.nodes : [node]));
  const said = nodes.findLast((node) => node.type === "model")?.text?.trim();
  const calls = nodes.filter((node) => node.type === "call");
  const lines: Line[] = [
    ...(said ? [{ label: "Says", text: said }] : []),
    ...calls.map(({ tool, input }) => ({ label: `Calls ${tool}`, text: outputText(input), value: input })),
    ...calls.map((call) => resultOf(call, run)),
  ];
  return { lines, isOpen: lines.length === 0 && !hasEnded(run) };
}

function resultOf(call: CallNode, run: RunNode): Line {
  const isPending = !hasEnded(run) && (call.status === "open" || call.status === "unknown");
  const label = `${call.status === "error" ? "Error from" : "From"} ${call.tool}`;
  return { label, text: call.output ?? `(${callStatus(call, run)})`, isPending };
}

function endingOf(run: RunNode): Side {
  const { status, output, error } = run;
  const text = error?.message ?? (output === undefined ? "" : outputText(output));
  const label = status === "done" ? "Answer" : status.replace(/^./, (first) => first.toUpperCase());
  return { lines: [{ label, text, value: output, isPending: !hasEnded(run) }], isOpen: false };
}

function hasEnded({ status }: RunNode): boolean {
  return status === "done" || status === "failed" || status === "cancelled";
}

/** The length of the whole words with which both texts start. */
export function sharedStart(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  const words = new Intl.Segmenter(undefined, { granularity: "word" });
  return Math.min(...[one, other].map((text) => words.segment(text).containing(length)?.index ?? length));
}
