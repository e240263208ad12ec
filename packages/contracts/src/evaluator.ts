import type { CallNode } from "./explanation.ts";
import type { Json } from "./json.ts";
import type { RunAction } from "./run.ts";
import type { Host } from "./tool.ts";

/**
 * A run to be judged: its input, its output and what it did. `calls` and `steps` include those of its child runs, in
 * order.
 */
export type Attempt<Output = Json> = {
  input: Json;
  output: Output;
  calls: Pick<CallNode, "tool" | "input" | "status" | "output">[];
  steps: number;
  /** The tool calls and flow steps that were not reads, as the journal has them. */
  actions: RunAction[];
};

/** An evaluator's verdict. A higher `score` is better, and the built-in evaluators give one from 0 to 1. */
export type Evaluation = { score: number; pass: boolean; problems: string[] };

type Evaluate<Output> = (
  attempt: Attempt<Output>,
  context: { signal: AbortSignal },
) => Evaluation | Promise<Evaluation>;

/** Judges one attempt. It can be called again for the same attempt, so it must have no side effect that matters. */
export type Evaluator<Output = Json> =
  | Evaluate<Output>
  | {
      /** Names the evaluator in messages. */
      name?: string;
      /** Scores one attempt, and says what is wrong with it. */
      evaluate: Evaluate<Output>;
      /** How long `evaluate` may take. */
      timeoutMs?: number;
      /** Slow set-up, awaited before the first evaluation so that a bad option is found early. */
      load?(host: Host): Promise<void>;
    };

export type Advice = { problem: string; instruction: string };

/** Turns the problems that evaluators found in one round of `reflect` into instructions for the next round. */
export type Improver<Output = Json> = (
  findings: Pick<Attempt<Output>, "input" | "output"> & { problems: string[] },
  context: { signal: AbortSignal },
) => Advice[] | Promise<Advice[]>;
