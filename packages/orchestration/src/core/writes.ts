import { clip, type Json, textOf } from "@agent/contracts";
import type { CallResult } from "./events.ts";
import { type SessionState, type Write, withConversation } from "./state.ts";

/** Notes a call that took effect or was denied, so that compaction can carry it. */
export function withWrite(
  state: SessionState,
  { call, tool, input }: { call: string; tool: string; input: Json },
  status: Write["status"],
  result: CallResult,
): SessionState {
  const write = { call, tool, status, input: briefInput(input), result: clip(textOf(result.content), 160) };
  return withConversation(state, { writes: [...state.conversation.writes, write] });
}

/** Arguments as short JSON text. Long values are cut one by one, so that the short ones, such as ids and amounts, survive beside them. */
export function briefInput(input: Json): string {
  const whole = JSON.stringify(input);
  if (whole.length <= 600) return whole;
  const shortened = (_key: string, value: unknown): unknown => {
    if (Array.isArray(value) && value.length > 10) return [...value.slice(0, 10), `… ${value.length - 10} more`];
    return typeof value === "string" ? clip(value, 200) : value;
  };
  return clip(JSON.stringify(input, shortened), 2_000);
}
