import { type Ids, isRecord, type Json, type Message, pairingFault, textOf, textPart } from "@agent/contracts";
import { withOwnCallIds } from "../../core/history.ts";
import type { CheckTask } from "../../core/tasks.ts";
import { blocked, type Guarded } from "./guarded.ts";
import { type Guarding, type Passed, pass } from "./hooks.ts";

/**
 * Passes a run's input through the `onInput` hooks. A replacement that is text takes the place of the user's last
 * words.
 */
export function guardInput(guarding: Guarding, input: readonly Message[]): Promise<Passed<Message[]>> {
  return pass(guarding, "onInput", [...input], {
    view: (messages) => messages,
    replace(messages, value) {
      if (typeof value !== "string") return conversationIn(value);
      if (value.trim() === "") throw new Error("its replacement is empty");
      const at = messages.findLastIndex(({ role }) => role === "user");
      const media = messages[at]?.content.filter((part) => part.type === "image" || part.type === "file") ?? [];
      return messages.with(at, { role: "user", content: [textPart(value), ...media] });
    },
  });
}

/** What a person is shown of messages: one message's text, or else all of them. */
export function shown(messages: readonly Message[]): Json {
  const [first] = messages;
  const isPlain = first && messages.length === 1 && first.content.every(({ type }) => type === "text");
  return isPlain ? textOf(first.content) : ([...messages] as Json);
}

/**
 * Returns a hook's replacement as messages. Throws unless they are a conversation that a model could be asked to
 * answer.
 */
export function conversationIn(value: unknown): Message[] {
  const isPart = (part: unknown): boolean =>
    isRecord(part) && typeof part.type === "string" && (part.type !== "text" || typeof part.text === "string");
  const isMessage = (one: unknown): one is Message =>
    isRecord(one) &&
    /^(system|user|assistant|tool)$/.test(String(one.role)) &&
    Array.isArray(one.content) &&
    one.content.every(isPart);
  if (!Array.isArray(value) || !value.every(isMessage))
    throw new Error("its replacement must hold messages, each with a role and a list of parts");
  const fault = /^(user|tool)$/.test(value.at(-1)?.role ?? "") ? pairingFault(value) : "it must end with the user";
  if (fault) throw new Error(`its replacement is not a valid conversation: ${fault}`);
  return value;
}

/** Carries out the task in which middleware looks at a run's input. */
export async function guardCheck({ id: taskId, input }: CheckTask, guarding: Guarding, ids: Ids): Promise<Guarded> {
  const { state, changed, asks, block } = await guardInput(guarding, input);
  const base = { taskId, usage: { durationMs: 0 } };
  if (block) return { result: blocked(base, block, guarding.context.signal) };
  const messages = changed ? withOwnCallIds(state, ids) : undefined;
  return {
    result: { ...base, status: "success", output: { type: "result", content: [] } },
    replacement: messages,
    asks: asks === undefined ? undefined : { hook: "onInput", message: asks, input: shown(state), messages },
  };
}
