import { BelayError, type Json, type Limits } from "@agent/contracts";
import { decodeText, longestInput } from "@agent/interface/host";
import { reportRun } from "../follow-run.ts";
import type { Invocation } from "../invocation.ts";

export type RunFlags = {
  agent?: string;
  model?: string;
  session?: string;
  scope?: string;
  data?: Json;
  limit?: Limits;
};

export async function run(
  invocation: Invocation,
  words: string[],
  flags: RunFlags & { runId?: string },
): Promise<number> {
  const { runtime, agent } = await invocation.openWithAgents(flags);
  const input = words.length === 1 && words[0] === "-" ? await standardInput() : words.join(" ");
  const { session, runId, scope, data, limit: limits } = flags;
  return reportRun(await runtime.start(agent, input, { session, runId, scope, data, limits }), runtime, invocation);
}

async function standardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > longestInput)
      throw new BelayError("invalid_input", "The input is over 20 MB. Give a tool that reads it in pieces.");
    chunks.push(chunk);
  }
  const text = decodeText(Buffer.concat(chunks));
  if (text === undefined)
    throw new BelayError("invalid_input", "The input is not UTF-8 or UTF-16 text. Convert it to UTF-8.");
  return text.trimEnd();
}
