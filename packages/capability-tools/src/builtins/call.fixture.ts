import { expect } from "vitest";

export const contextOf = (signal = new AbortController().signal) => ({
  signal,
  idempotencyKey: "key",
  callId: "call",
  runId: "run",
  session: "session",
});

export async function call(tool, input, signal?) {
  const checked = await tool.validate(input);
  if (!checked.ok) throw new Error(checked.problems.join("; "));
  return tool.execute(checked.value, contextOf(signal));
}

/** Matches a `ToolError`. */
export const refusal = (message, more = {}) => ({
  name: "ToolError",
  message: expect.stringContaining(message),
  ...more,
});
