import type { Json, Limits, User } from "@agent/contracts";
import { reportRun } from "../follow-run.ts";
import type { Invocation } from "../invocation.ts";
import { textFrom } from "../user-input.ts";

export type RunFlags = {
  agent?: string;
  model?: string;
  session?: string;
  scope?: string;
  user?: User;
  data?: Json;
  tools?: string[];
  limit?: Limits;
};

export async function run(
  invocation: Invocation,
  words: string[],
  flags: RunFlags & { runId?: string },
): Promise<number> {
  const { runtime, agent } = await invocation.openWithAgents(flags);
  const input = await textFrom(words);
  const { session, runId, scope, user, data, tools, limit: limits } = flags;
  const started = await runtime.start(agent, input, { session, runId, scope, user, data, tools, limits });
  return reportRun(started, invocation, { asks: true });
}
