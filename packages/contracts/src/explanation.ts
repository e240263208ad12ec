import type { TaskError } from "./error.ts";
import type { Json } from "./json.ts";
import type { Answer, CloseReason, Interrupt, RunAction, RunError, RunStatus, Usage } from "./run.ts";
import type { ResourceUsage } from "./task.ts";

/** `first` and `last` are the ids of the first and the latest event about it, and `at` and `until` their times. */
type Placed = { first: number; last: number; at: string; until: string };

/** A run, as the tree of all that happened in it. Skip types of node that you do not know. */
export type RunNode = Placed & {
  type: "run";
  runId: string;
  /** The agent that it began with. */
  agent: string;
  isFlow?: true;
  status: RunStatus;
  /** The text of the user's last message, or of the task that a parent gave. */
  input: string;
  output?: Json;
  error?: RunError;
  forkedFrom?: { runId: string; step: number };
  /** Its own. For a fork, those that it kept count too. */
  steps: number;
  /** Time spent running: not queued, paused or crashed. */
  activeMs: number;
  /** Includes its children's. */
  usage: Usage;
  /** Its calls that are not reads, and its children's. */
  actions: RunAction[];
  nodes: (VersionsNode | StepNode | CallNode | ModelNode | CompactionNode | InterruptNode | NoteNode)[];
};

/** What the run depends on from here. `prompt` and a tool's `hash` change when their text or schema does. */
export type VersionsNode = Placed & {
  type: "versions";
  agent: string;
  belay: string;
  models: string[];
  prompt: string;
  tools: { name: string; version?: string; hash: string }[];
};

/** One reply of the model: the attempts at it, and its calls. */
export type StepNode = Placed & {
  type: "step";
  step: number;
  nodes: (ModelNode | CallNode | InterruptNode | NoteNode)[];
};

/** One attempt at a request. It has no `usage` while it runs, or if its process died. */
export type ModelNode = Placed & {
  type: "model";
  agent: string;
  model: string;
  /** Set for a compaction's summary. */
  purpose?: "summary";
  attempt: number;
  /** As the vendor reports it. */
  modelVersion?: string;
  /** What the vendor reported before, in this run or the agent's last, if that was another. */
  versionBefore?: string;
  usage?: ResourceUsage;
  text?: string;
  reasoning?: string;
  finish?: "stop" | "length";
  /** Why the model was asked to try again. */
  problem?: string;
  error?: TaskError;
  /** The model that is tried next, if it is another. */
  fallback?: string;
  /** A guard stopped the request. */
  unsent?: true;
};

/** A model's call or a flow's step. One that gave a task to another agent has that run among its nodes. */
export type CallNode = Placed & {
  type: "call";
  callId: string;
  tool: string;
  /** Set for a flow's step. */
  step?: number;
  /** The final arguments, or else what the model wrote. */
  input: Json;
  /** `invalid`, `denied` and `withdrawn` never ran. `reused` has an earlier round's result. */
  status: "open" | "ok" | "error" | "invalid" | "denied" | "withdrawn" | "reused" | "unknown";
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

/** With no `answer` and no `closed`, it is open. */
export type InterruptNode = Placed & { type: "interrupt"; interrupt: Interrupt; answer?: Answer; closed?: CloseReason };

/** Anything else, such as a retry, a crash or a handoff, in words. */
export type NoteNode = Placed & { type: "note"; text: string };

export type TreeNode = RunNode | RunNode["nodes"][number];

/** The node and all below it, each before its own. */
export function* nodesIn(node: TreeNode): Generator<TreeNode> {
  yield node;
  if ("nodes" in node) for (const inner of node.nodes) yield* nodesIn(inner);
}
