import { type Answer, BelayError, type Json } from "@agent/contracts";
import { reportRun, storedEvents } from "../follow-run.ts";
import type { Invocation } from "../invocation.ts";
import { eventLine } from "../render/event-line.ts";
import { textFrom, userName } from "../user-input.ts";
import { warnIfModelIsKept } from "./continue.ts";

// The commands that answer an interrupt, and then continue its run.

type AnswerFlags = { by?: string; model?: string };

export function approve(invocation: Invocation, id: string, flags: AnswerFlags & { input?: Json }): Promise<number> {
  return send(invocation, id, { type: "approve", input: flags.input }, flags);
}

export function deny(invocation: Invocation, id: string, flags: AnswerFlags & { reason?: string }): Promise<number> {
  return send(invocation, id, { type: "deny", reason: flags.reason }, flags);
}

export async function reply(invocation: Invocation, id: string, words: string[], flags: AnswerFlags): Promise<number> {
  const value = await textFrom(words);
  if (value.trim() === "") throw new BelayError("usage", "The reply is empty. Give its text.");
  return send(invocation, id, { type: "reply", value }, flags);
}

export async function resolve(
  invocation: Invocation,
  id: string,
  flags: AnswerFlags & { happened?: boolean; notHappened?: boolean; output?: string },
): Promise<number> {
  const { happened, notHappened, output } = flags;
  if (Boolean(happened) === Boolean(notHappened) || (notHappened && output !== undefined)) {
    throw new BelayError(
      "usage",
      "Say whether the write took effect: give --happened (with any --output) or --not-happened.",
    );
  }
  return send(invocation, id, happened ? { type: "happened", output } : { type: "not-happened" }, flags);
}

async function send(invocation: Invocation, id: string, answer: Answer, flags: AnswerFlags): Promise<number> {
  const { runtime } = await invocation.openWithAgents(flags);
  const sentAt = Date.now();
  const run = await runtime.answer(id, { ...answer, by: flags.by ?? userName() });
  await warnIfModelIsKept(invocation, run, flags.model);

  const events = await storedEvents(run);
  const at = events.findIndex(({ type, data }) => type === "interrupt.answered" && data.interruptId === id);
  const first = events[at];
  // For a repeated answer, the events after the first one are not shown again, or it would look as if the call had run
  // twice.
  const isRepeat = first !== undefined && Date.parse(first.at) < sentAt;
  const { terminal } = invocation;
  if (isRepeat) terminal.progress(`This was already ${eventLine(first)} at ${first.at}. Repeating it changes nothing.`);
  try {
    return await reportRun(run, invocation, { after: (isRepeat ? events.at(-1) : events[at - 1])?.id });
  } catch (error) {
    terminal.progress(`The answer is stored. The run goes on with: ${invocation.suggest("resume", run.id)}`);
    throw error;
  }
}
