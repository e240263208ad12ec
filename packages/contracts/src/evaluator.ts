import type { CallNode } from "./explanation.ts";
import type { Json } from "./json.ts";
import type { RunAction } from "./run.ts";
import type { Host } from "./tool.ts";

/** What was asked, and what came of it. `calls` and `steps` are those of every model in the run's tree, in order. */
export type Attempt<Output = Json> = {
  input: Json;
  output: Output;
  calls: Pick<CallNode, "tool" | "input" | "status" | "output">[];
  steps: number;
  /** What was really done: the calls and the steps of flows that are not reads. */
  actions: RunAction[];
};

/** A higher `score` is better. The built-in evaluators give one from 0 to 1. */
export type Evaluation = { score: number; pass: boolean; problems: string[] };

type Evaluate<Output> = (
  attempt: Attempt<Output>,
  context: { signal: AbortSignal },
) => Evaluation | Promise<Evaluation>;

/** Judges one result. It can be called again for the same one, so it must change nothing that matters. */
export type Evaluator<Output = Json> =
  | Evaluate<Output>
  | { name?: string; evaluate: Evaluate<Output>; timeoutMs?: number; load?(host: Host): Promise<void> };

export type Advice = { problem: string; instruction: string };

/** Turns a round's problems into instructions for the next. */
export type Improver<Output = Json> = (
  findings: Pick<Attempt<Output>, "input" | "output"> & { problems: string[] },
  context: { signal: AbortSignal },
) => Advice[] | Promise<Advice[]>;
