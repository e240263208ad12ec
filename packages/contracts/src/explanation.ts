import type { TaskError } from "./error.ts";
import type { Json } from "./json.ts";
import type { Answer, CloseReason, Interrupt, Limits, RunAction, RunError, RunStatus, Usage } from "./run.ts";
import type { ResourceUsage } from "./task.ts";

/**
 * Where a node lies in the journal. `first` and `last` are the ids of its first and latest events, and `at` and `until`
 * are their times.
 */
type Placed = { first: number; last: number; at: string; until: string };

/**
 * A run, as a tree of all that happened in it. Later versions may add types of node, so skip those that you do not
 * know.
 */
export type RunNode = Placed & {
  type: "run";
  runId: string;
  /** The agent that the run began with, before any handoff. */
  agent: string;
  isFlow?: true;
  status: RunStatus;
  /** The text of the user's last message, or of the task that a parent gave. */
  input: string;
  output?: Json;
  error?: RunError;
  /**
   * `rootRunId` is set if the source is a child, and is the run in whose tree to find it. `model` is the one that the
   * fork was given in place of the config's.
   */
  forkedFrom?: { runId: string; rootRunId?: string; step: number; model?: string };
  /**
   * How many steps the run took, not counting its children's. A fork also counts the steps that it kept from the
   * original.
   */
  steps: number;
  /** Time spent running: not queued, paused or crashed. */
  activeMs: number;
  /** What the run and its children have used. */
  usage: Usage;
  /** The calls of the run and its children that are not reads. */
  actions: RunAction[];
  nodes: (VersionsNode | StepNode | CallNode | ModelNode | CompactionNode | InterruptNode | NoteNode)[];
};

/**
 * The versions that the run uses from this point on. `prompt` and a tool's `hash` change when their text or schema
 * does.
 */
export type VersionsNode = Placed & {
  type: "versions";
  agent: string;
  belay: string;
  models: string[];
  prompt: string;
  tools: { name: string; version?: string; hash: string }[];
};

/** One step: the attempts at one model request, and the calls in its reply. */
export type StepNode = Placed & {
  type: "step";
  step: number;
  nodes: (ModelNode | CallNode | InterruptNode | NoteNode)[];
};

/** One attempt at a model request. It has no `usage` while it runs, or if its process died. */
export type ModelNode = Placed & {
  type: "model";
  agent: string;
  model: string;
  /** Set if the request was for a compaction's summary. */
  purpose?: "summary";
  attempt: number;
  /** The model's exact version, as the vendor reports it. */
  modelVersion?: string;
  /**
   * Set if the version has changed: the one that the vendor reported earlier in this run, or in the agent's previous
   * run.
   */
  versionBefore?: string;
  usage?: ResourceUsage;
  text?: string;
  reasoning?: string;
  finish?: "stop" | "length";
  /** Why the model was asked to try again. */
  problem?: string;
  error?: TaskError;
  /** The fallback model, if the next attempt uses one. */
  fallback?: string;
  /** A guard stopped the request. */
  unsent?: true;
};

/** A tool call or a flow's step. If it gave a task to another agent, that agent's run is among its `nodes`. */
export type CallNode = Placed & {
  type: "call";
  callId: string;
  tool: string;
  /** Set for a flow's step. */
  step?: number;
  /** The final arguments, or else what the model wrote. */
  input: Json;
  /**
   * An `invalid`, `denied` or `withdrawn` call never ran. A `reused` call was given the result of the same call in an
   * earlier round, or in a run that has been rewound. A `cancelled` call had no result when its run was cancelled, and
   * an `unknown` one may have taken effect.
   */
  status: "open" | "ok" | "error" | "invalid" | "denied" | "withdrawn" | "reused" | "cancelled" | "unknown";
  /** Set if the call ended in an error, and may have taken effect all the same. */
  uncertain?: true;
  attempts: number;
  startedAt?: string;
  durationMs?: number;
  output?: string;
  artifact?: string;
  nodes: (RunNode | InterruptNode | NoteNode)[];
};

export type CompactionNode = Placed & {
  type: "compaction";
  method: "model" | "rules" | "none";
  tokensBefore: number;
  tokensAfter: number;
  summary: string;
};

/** A question to a person. It is still open if it has neither `answer` nor `closed`. */
export type InterruptNode = Placed & { type: "interrupt"; interrupt: Interrupt; answer?: Answer; closed?: CloseReason };

/** Any other event, such as a retry, a crash or a handoff, described in a sentence. */
export type NoteNode = Placed & { type: "note"; text: string };

export type TreeNode = RunNode | RunNode["nodes"][number];

/** The node and all its descendants, each parent before its children. */
export function* nodesIn(node: TreeNode): Generator<TreeNode> {
  yield node;
  if ("nodes" in node) for (const inner of node.nodes) yield* nodesIn(inner);
}

/** Why a run's cost is not known, as sentences for a person. Empty if it is known. */
export function whyCostIsUnknown(run: RunNode): string[] {
  if (run.usage.costUsd !== null) return [];
  const reasons = [...nodesIn(run)].flatMap((node) => {
    if (node.type !== "model" || !node.usage || typeof node.usage.costUsd === "number") return [];
    const { model, error, usage } = node;
    if (usage.inputTokens !== undefined && usage.outputTokens !== undefined)
      return `The price of ${model} is not known. Give it one under prices in the config, for later runs.`;
    if (!error) return `${model} did not report how many tokens it used.`;
    return `A call to ${model} ${error.code === "cancelled" ? "was cancelled" : "failed"} before its usage was reported, and may still be billed.`;
  });
  // A guard's calls are the only ones that have no node.
  return reasons.length > 0 ? [...new Set(reasons)] : ["A guard's model has no price, or did not report its usage."];
}

/** The limit that a failed run has reached, if that is why it failed. */
export function limitReached({ code, message }: RunError): { name: keyof Limits; value: number } | undefined {
  if (code !== "budget_exceeded" && code !== "stuck_in_loop") return undefined;
  const [, name, value] = /\((\w+)=([^)]+)\)/.exec(message) ?? [];
  return name === undefined ? undefined : { name: name as keyof Limits, value: Number(value) };
}
