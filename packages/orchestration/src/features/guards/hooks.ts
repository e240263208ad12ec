import {
  assertStorable,
  type Clock,
  type HookContext,
  isRecord,
  type Message,
  type Middleware,
  messageOf,
  type RunError,
} from "@agent/contracts";
import type { Correction } from "../../core/model-calls.ts";

// Calling the hooks of middleware, and combining their verdicts.

export type HookName = Exclude<keyof Middleware, "name" | "stream">;

/**
 * One task's middleware, and what its hooks are told. The fields that are functions are called only if a hook reads
 * them.
 */
export type Guarding = {
  clock: Clock;
  middleware: readonly Middleware[];
  context: Omit<HookContext, "actions" | "earlierActions" | "results" | "messages" | "hasCorrected">;
  actions(): HookContext["actions"];
  earlierActions(): HookContext["actions"];
  results(): HookContext["results"];
  messages?(): readonly Message[];
  correctedBy?: readonly string[];
};

/**
 * The combined verdict of the hooks, with the subject as they left it in `state`. `asks` is what to tell a person, if
 * any hook wants an approval. A `block` overrides all else, and a `correction` overrides `asks`.
 */
export type Passed<State> = {
  state: State;
  changed: boolean;
  asks?: string;
  correction?: Correction;
  block?: RunError;
};

/**
 * How a hook sees the thing that it guards, and how its replacement is taken in. `replace` throws if it does not fit.
 */
export type Lens<State> = {
  view(state: State): unknown;
  replace(state: State, value: unknown): State | Promise<State>;
};

const hookTimeoutMs = 60_000;

const subjects: Record<HookName, string> = {
  onInput: "the input",
  beforeModel: "the request to the model",
  afterModel: "the model's reply",
  beforeTool: "the call",
  afterTool: "the result",
  onOutput: "the answer",
};

export function hasHook({ middleware }: Pick<Guarding, "middleware">, hook: HookName): boolean {
  return middleware.some((one) => one[hook]);
}

/**
 * Calls each middleware's hook in turn. Asking or correcting does not end that, since a later one may block. Never
 * rejects.
 */
export async function pass<State>(
  guarding: Guarding,
  hook: HookName,
  initial: State,
  lens: Lens<State>,
  subject = subjects[hook],
): Promise<Passed<State>> {
  const { middleware, context } = guarding;
  const passed: Passed<State> = { state: initial, changed: false };
  for (const [at, one] of middleware.entries()) {
    const call = one[hook] as ((subject: unknown, context: HookContext) => unknown) | undefined;
    if (!call) continue;
    try {
      const seen = structuredClone(lens.view(passed.state));
      const name = nameOf(one, at);
      // Two guards can have one name, and each has its own turn to correct.
      const key = `${at + 1}:${one.name ?? ""}`;
      const verdict = await bounded(guarding.clock, context.signal, (signal) =>
        call.call(one, seen, contextFor(guarding, key, signal)),
      );
      const { type, value, reason } = verdict === undefined ? { type: "continue" } : isRecord(verdict) ? verdict : {};
      const why = typeof reason === "string" && reason !== "" ? `: ${reason.replace(/(?<![.?!])$/, ".")}` : ".";
      if (type === "block" || (type === "correct" && hook === "onOutput" && context.isFlow)) {
        return { ...passed, block: { code: "blocked", message: `${name} blocked ${subject}${why}` } };
      }
      if (type === "ask") passed.asks = `${passed.asks ?? ""} ${name} asks about ${subject}${why}`.trim();
      else if (type === "correct")
        passed.correction = joined(passed.correction, {
          code: "corrected",
          message: reasonToCorrect(hook, reason),
          by: [key],
        });
      else if (type === "replace" && value !== undefined) {
        passed.state = await lens.replace(passed.state, jsonCopyOf(value));
        passed.changed = true;
      } else if (type !== "continue") {
        throw new Error(
          'it must return nothing, { type: "replace", value }, or { type: "block", "ask" or "correct", reason }',
        );
      }
    } catch (error) {
      return { ...passed, block: guardFailure(one, at, hook, error) };
    }
  }
  return passed;
}

function jsonCopyOf(replacement: unknown): unknown {
  assertStorable(replacement);
  const text: string | undefined = JSON.stringify(replacement);
  if (text === undefined) throw new Error("its replacement has no JSON form");
  return JSON.parse(text);
}

export function joined(first: Correction | undefined, second: Correction | undefined): Correction | undefined {
  if (!first || !second) return first ?? second;
  return { ...first, message: `${first.message}\n${second.message}`, by: [...first.by, ...second.by] };
}

function contextFor(
  { context, actions, earlierActions, results, messages, correctedBy }: Guarding,
  key: string,
  signal: AbortSignal,
): HookContext {
  const known: { -readonly [Field in keyof HookContext]?: HookContext[Field] } = {};
  return {
    ...context,
    ...structuredClone({ user: context.user, data: context.data }),
    signal,
    hasCorrected: correctedBy?.includes(key) ?? false,
    get actions() {
      known.actions ??= structuredClone(actions());
      return known.actions;
    },
    get earlierActions() {
      known.earlierActions ??= structuredClone(earlierActions());
      return known.earlierActions;
    },
    get results() {
      known.results ??= results();
      return known.results;
    },
    get messages() {
      known.messages ??= messages && structuredClone([...messages()]);
      return known.messages;
    },
  };
}

function reasonToCorrect(hook: HookName, reason: unknown): string {
  if (hook !== "afterModel" && hook !== "onOutput")
    throw new Error('only afterModel and onOutput can return "correct"');
  if (typeof reason !== "string" || reason.trim() === "")
    throw new Error('"correct" needs a reason, as text for the model');
  return reason;
}

export function guardFailure(one: Middleware, at: number, where: string, error: unknown): RunError {
  const cause = messageOf(error).replace(/\.$/, "");
  return {
    code: "guard_failed",
    message: `${nameOf(one, at)} failed in ${where}, so nothing was let through: ${cause}. Fix that, then resume.`,
  };
}

function nameOf({ name }: Middleware, at: number): string {
  return name ? `Guard "${name}"` : `Middleware ${at + 1}`;
}

/** Calls a hook with a timeout. Rejects at the timeout or on abort, even if the hook ignores its signal. */
async function bounded(clock: Clock, outer: AbortSignal, work: (signal: AbortSignal) => unknown): Promise<unknown> {
  outer.throwIfAborted();
  const inner = new AbortController();
  const abort = (): void => inner.abort(outer.reason);
  const cancel = clock.after(hookTimeoutMs, () => inner.abort(new Error("it gave no verdict in a minute")));
  const aborted = new Promise((_, reject) => inner.signal.addEventListener("abort", () => reject(inner.signal.reason)));
  outer.addEventListener("abort", abort);
  try {
    return await Promise.race([aborted, work(inner.signal)]);
  } finally {
    cancel();
    outer.removeEventListener("abort", abort);
  }
}
