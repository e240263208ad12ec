import type { Json } from "./json.ts";
import type { ContentPart, Message } from "./message.ts";
import type { ModelRequest } from "./model.ts";
import type { RunAction } from "./run.ts";
import type { ResourceUsage } from "./task.ts";
import type { TextStream } from "./text-filter.ts";
import type { Effect } from "./tool.ts";

/**
 * `block` fails the run, and `ask` pauses it for an approval. Both show `reason` to people, never to the model.
 * `correct` is for `afterModel` and `onOutput`: the model is told `reason`, and tries again.
 */
export type Verdict<Value> =
  { type: "continue" } | { type: "replace"; value: Value } | { type: "block" | "ask" | "correct"; reason: string };

/** What a tool gave. For a call that is not a read, long texts are cut. */
export type KnownResult = { tool: string; input: Json; text: string; isRead: boolean };

export type HookContext = {
  agent: string;
  runId: string;
  session: string;
  scope?: string;
  data?: Json;
  /** What the run and its children have done so far. */
  readonly actions: RunAction[];
  /** What other runs of this conversation have done, been denied, or left pending or unknown. Long arguments are cut. */
  readonly earlierActions: RunAction[];
  /** The calls that have succeeded in this conversation, in earlier runs and in children too. Other agents' answers are not among them. */
  readonly results: KnownResult[];
  /** What the model was sent, instructions first. Set for `afterModel`, and for an agent's `onOutput`. */
  readonly messages?: Message[];
  /** Whether this middleware has already answered `correct` in this run. */
  hasCorrected: boolean;
  /** Set for a flow. It has no model to tell, so `correct` blocks its output. */
  isFlow?: true;
  /** Set for a model call that is not a step's: a summary, or a consolidation of memories. */
  purpose?: "summary" | "memory";
  /** Set when a recording is checked against today's code. A hook should then change nothing, and call no service. */
  replaying?: true;
  /** Aborts when the run is cancelled, or the hook has taken a minute. */
  signal: AbortSignal;
  /** Adds the tokens and cost of a model that the hook has called to the run's. */
  charge(usage: Pick<ResourceUsage, "inputTokens" | "outputTokens" | "costUsd">): void;
};

/** It is given a copy. Returning nothing continues, and throwing blocks. It can be called again for the same thing. */
export type Hook<Subject, Value> = (
  subject: Subject,
  context: HookContext,
  // biome-ignore lint/suspicious/noConfusingVoidType: a hook that only looks has no return statement
) => Verdict<Value> | void | Promise<Verdict<Value> | void>;

/** A call's `arguments` are the JSON text that the model wrote. */
export type ReplyView = { text: string; reasoning: string; calls: { name: string; arguments: string }[] };

export interface Middleware {
  /** For messages. */
  name?: string;
  /** Before the input enters the conversation. Text replaces that of its last message from the user. */
  onInput?: Hook<Message[], Message[] | string>;
  beforeModel?: Hook<ModelRequest, ModelRequest>;
  /** Before the reply is stored. `final` says that it is the run's answer, which `onOutput` sees next. */
  afterModel?: Hook<ReplyView & { final: boolean }, Partial<ReplyView>>;
  /** Once the arguments are valid, and before any approval. A replacement is new arguments. */
  beforeTool?: Hook<{ tool: string; input: Json; effect: Effect }, Json>;
  /** Before the result is stored. `text` is that of `content`. */
  afterTool?: Hook<
    { tool: string; input: Json; text: string; content: ContentPart[]; isError: boolean },
    ContentPart[] | string
  >;
  /** The run's answer: text, or the value of its schema. */
  onOutput?: Hook<Json, Json>;
  /**
   * With `afterModel` or `onOutput`, live text waits until they have passed the whole reply, unless this says otherwise.
   * `true` lets it through, and a function makes a filter for one attempt's text.
   */
  stream?: true | ((emit: (text: string) => void) => TextStream);
}
