import { AsyncResource } from "node:async_hooks";
import { hash } from "node:crypto";
import {
  type Attachment,
  type Delta,
  isRecord,
  isSameJson,
  type Json,
  type Message,
  type ModelRequest,
  type ModelTask,
  type OutputSchema,
  type TextFilter,
} from "@agent/contracts";
import { mapAttachments } from "../attachments/references.ts";
import { conversationIn, shown } from "./guard-input.ts";
import { filtered, guardReply, toCorrect, viewOf } from "./guard-reply.ts";
import { blocked, type Guarded, type GuardedAttempt } from "./guarded.ts";
import type { RequestChange } from "./guards.ts";
import { type Guarding, hasHook, type Passed, pass } from "./hooks.ts";
import { LiveText } from "./live-text.ts";

type ModelAttempt = GuardedAttempt<ModelTask> & {
  schema?: OutputSchema;
  /**
   * Removes configured credentials from live text. Stored text needs no filter here, since the journal removes them
   * itself.
   */
  secrets: Pick<TextFilter, "stream">;
  outputFilter: TextFilter;
  /** The digest of a request that a person has approved. */
  approved?: string;
};

/**
 * Makes one attempt at a model call, with the hooks before and after it. A reply that they block is never stored as
 * one.
 */
export async function guardModel(attempt: ModelAttempt): Promise<Guarded> {
  const { task, guarding, options, approved } = attempt;
  if (!hasHook(guarding, "beforeModel")) return callModel(attempt);
  const { state: request, changed, asks, block } = unattended(task, await guardRequest(guarding, task.input));
  const nothing = { taskId: task.id, usage: { durationMs: 0, costUsd: 0 } };
  if (block) return { result: blocked(nothing, block, options.signal), unsent: true };

  const digest = asks && hash("sha256", JSON.stringify(request), "base64url");
  if (asks && digest && digest !== approved) {
    const latest = request.messages.slice(request.messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const input = shown(latest.filter(({ role }) => role !== "system"));
    const result = blocked(nothing, { code: "blocked", message: asks }, options.signal);
    return { result, unsent: true, asks: { hook: "beforeModel", message: asks, input, digest } };
  }
  if (!changed) return callModel(attempt);
  const change = changeOf(task.input, request);
  return { ...(await callModel({ ...attempt, task: { ...task, input: withChange(task.input, change) } })), change };
}

async function callModel(attempt: ModelAttempt): Promise<Guarded> {
  const { executor, task, guarding, options, secrets, outputFilter, schema } = attempt;
  const { middleware } = guarding;
  const live = new LiveText(middleware, [secrets, outputFilter], options.onDelta);
  const isLive = !live.waits && !task.purpose;
  // A model may report its text from a connection that other runs share, and the hooks must not see their context.
  const own = new AsyncResource("BelayLiveText");
  const onDelta = (delta: Delta): unknown => isLive && own.runInAsyncScope(live.push, live, delta);
  const result = await executor.execute(task, { ...options, onDelta });
  const storable = (): string | undefined => (live.isFinal && live.shown) || undefined;
  if (result.status !== "success" || result.output.type !== "reply") return { result, shown: storable() };

  const { state, changed, asks, correction, block }: Passed<typeof result.output> =
    middleware.length === 0
      ? { state: result.output, changed: false }
      : unattended(task, await guardReply({ ...guarding, messages: () => task.input.messages }, result.output, schema));
  const reply = filtered(correction ? toCorrect(state, correction) : state, outputFilter);
  if (!block && !asks && !correction && !task.purpose) {
    if (live.waits) for (const type of ["reasoning", "text"] as const) live.push({ type, text: viewOf(reply)[type] });
    live.end();
  }
  const refusal = block ?? live.failure;
  if (refusal) return { result: blocked(result, refusal, options.signal) };
  const passed = { result: { ...result, output: reply }, altered: state !== result.output };
  // A corrected reply loses its calls, or has its own problem mixed with the correction. It is then marked as altered,
  // because a replay could not show the hooks the same reply again.
  const losesPart = state.problem !== undefined || reply.content.length < state.content.length;
  if (correction) return { ...passed, altered: passed.altered || losesPart, retracts: true };
  const { text, calls } = viewOf(reply);
  if (!asks) return { ...passed, shown: storable(), retracts: changed && live.shown.trim() !== text.trim() };
  const input: Json = calls.length > 0 ? { text, calls } : (reply.value ?? text);
  return { ...passed, asks: { hook: "afterModel", message: asks, input } };
}

/** Turns a hook's "ask" into a block for a summary or a consolidation, since those never wait for a person. */
function unattended<State>({ purpose }: ModelTask, passed: Passed<State>): Passed<State> {
  if (!purpose || !passed.asks) return passed;
  return { ...passed, block: passed.block ?? { code: "blocked", message: passed.asks } };
}

/** Passes a request through the `beforeModel` hooks. */
export function guardRequest(guarding: Guarding, request: ModelRequest): Promise<Passed<ModelRequest>> {
  return pass(guarding, "beforeModel", request, {
    view: (current) => current,
    replace(_, value) {
      if (!isRecord(value) || !Array.isArray(value.tools) || !isRecord(value.settings))
        throw new Error("its replacement must be a whole request, as in { ...request, messages }");
      conversationIn(value.messages);
      return value as ModelRequest;
    },
  });
}

/**
 * How the second request differs from the first. Only this is stored, so a journal grows with the changes and not with
 * the history.
 */
export function changeOf(request: ModelRequest, { messages, ...rest }: ModelRequest): RequestChange {
  const textOf = comparableTexts();
  const texts = request.messages.map(textOf);
  const places = new Map(texts.map((text, at) => [text, at]));
  const pieces: (Message | [number, number])[] = [];
  for (const message of messages) {
    const text = textOf(message);
    const last = pieces.at(-1);
    const at = last === undefined && texts[0] === text ? 0 : places.get(text);
    if (Array.isArray(last) && texts[last[1]] === text) last[1]++;
    else pieces.push(at === undefined ? message : [at, at + 1]);
  }
  const others = Object.entries(rest).filter(([key, value]) => !isSameJson(value, Reflect.get(request, key)));
  const without = (["output", "stop"] as const).filter((key) => request[key] && !rest[key]);
  return { messages: pieces, ...Object.fromEntries(others), ...(without.length > 0 && { without }) };
}

/** Returns a function that gives equal texts for equal messages, without copying the bytes of their attachments. */
function comparableTexts(): (message: Message) => string {
  const numbers = new Map<string, number>();
  const numbered = (part: Attachment): Attachment => {
    if (typeof part.data !== "string") return part;
    if (!numbers.has(part.data)) numbers.set(part.data, numbers.size);
    return { ...part, data: String(numbers.get(part.data)) };
  };
  return (message) => JSON.stringify(mapAttachments(message, numbered));
}

/** Applies a change to a request. Unchanged messages stay the same objects, which keeps the adapters' caches valid. */
export function withChange(request: ModelRequest, { without = [], ...change }: RequestChange): ModelRequest {
  const messages = change.messages.flatMap((piece) =>
    Array.isArray(piece) ? request.messages.slice(...piece) : piece,
  );
  const changed = { ...request, ...change, messages };
  for (const key of without) Reflect.deleteProperty(changed, key);
  return changed;
}
