import type { Json } from "./json.ts";
import type { ContentPart, Message } from "./message.ts";
import type { ModelRequest } from "./model.ts";
import type { RunAction } from "./run.ts";
import type { ResourceUsage } from "./task.ts";
import type { TextStream } from "./text-filter.ts";
import type { Effect } from "./tool.ts";
import type { User } from "./user.ts";

/**
 * What a hook decides. `block` fails the run, and `ask` pauses it for an approval. Both show `reason` to people, never
 * to the model.
 * `correct` is for `afterModel` and `onOutput`: the model is told `reason`, and tries again.
 */
export type Verdict<Value> =
  { type: "continue" } | { type: "replace"; value: Value } | { type: "block" | "ask" | "correct"; reason: string };

/** The result of an earlier call. If the call was not a read, long texts are cut short. */
export type KnownResult = { tool: string; input: Json; text: string; isRead: boolean };

/** What a middleware hook is told about the run. */
export type HookContext = {
  agent: string;
  runId: string;
  session: string;
  scope?: string;
  user?: User;
  data?: Json;
  /** What the run and its children have done so far. */
  readonly actions: RunAction[];
  /**
   * The actions of the other runs in this session, whether done, denied, pending or unknown. Long arguments are cut
   * short.
   */
  readonly earlierActions: RunAction[];
  /** The calls that have succeeded in this conversation, in earlier runs and in children too. Other agents' answers are not among them. */
  readonly results: KnownResult[];
  /** What the model was sent, instructions first. Set for `afterModel`, and for an agent's `onOutput`. */
  readonly messages?: Message[];
  /** Whether this middleware has already answered `correct` in this run. */
  hasCorrected: boolean;
  /** Set if the run is a flow. A flow has no model to correct, so the verdict `correct` blocks its output. */
  isFlow?: true;
  /** Set if the model call is not for a step, but for a summary or a consolidation of memories. */
  purpose?: "summary" | "memory";
  /** Set when a recording is checked against today's code. A hook should then change nothing, and call no service. */
  replaying?: true;
  /** Aborts when the run is cancelled, or the hook has taken a minute. */
  signal: AbortSignal;
  /** If the hook calls a model of its own, this adds that call's tokens and cost to the run's usage. */
  charge(usage: Pick<ResourceUsage, "inputTokens" | "outputTokens" | "costUsd">): void;
};

/**
 * A middleware function. It is given a copy of its subject. Returning nothing continues the run, and throwing blocks
 * it. A hook can be called more than once for the same subject.
 */
export type Hook<Subject, Value> = (
  subject: Subject,
  context: HookContext,
  // biome-ignore lint/suspicious/noConfusingVoidType: a hook that only looks has no return statement
) => Verdict<Value> | void | Promise<Verdict<Value> | void>;

/** A model's reply as a hook sees it. A call's `arguments` are the JSON text that the model wrote. */
export type ReplyView = { text: string; reasoning: string; calls: { name: string; arguments: string }[] };

/** Hooks that can inspect, replace, block or ask about what passes through a run. */
export interface Middleware {
  /** Names the middleware in errors and approval requests. */
  name?: string;
  /**
   * Called before the input enters the conversation. A replacement that is a string replaces the text of the user's
   * last message.
   */
  onInput?: Hook<Message[], Message[] | string>;
  /** Called before a request is sent to the model. A replacement is the request to send instead. */
  beforeModel?: Hook<ModelRequest, ModelRequest>;
  /**
   * Called before the model's reply is stored. `final` says that the reply is the run's answer, which `onOutput` sees
   * next.
   */
  afterModel?: Hook<ReplyView & { final: boolean }, Partial<ReplyView>>;
  /** Called once a call's arguments are valid, and before any approval. A replacement is the new arguments. */
  beforeTool?: Hook<{ tool: string; input: Json; effect: Effect }, Json>;
  /** Called before a tool's result is stored. `text` is the text parts of `content`, joined. */
  afterTool?: Hook<
    { tool: string; input: Json; text: string; content: ContentPart[]; isError: boolean },
    ContentPart[] | string
  >;
  /** Called with the run's answer: text, or a value that fits the agent's output schema. */
  onOutput?: Hook<Json, Json>;
  /**
   * If the middleware has `afterModel` or `onOutput`, live text is held back until they have accepted the whole reply.
   * Set this to `true` to let the text through at once, or to a function that makes a filter for one attempt's text.
   */
  stream?: true | ((emit: (text: string) => void) => TextStream);
}
