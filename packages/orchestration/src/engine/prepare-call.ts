import type { PreparedCall } from "@agent/contracts";
import { unknownAgent } from "../core/errors.ts";
import type { Call, Run } from "../core/state.ts";
import type { DriverContext } from "../driver/context.ts";
import { perform } from "../driver/perform.ts";
import type { Journal } from "../journal/journal.ts";
import { toolTask } from "../machine/tasks.ts";

/** What the current code makes of a call, or why it refuses it. Nothing is run or recorded. */
export async function prepareCall(
  context: DriverContext,
  { state, session }: Journal,
  run: Run,
  call: Call,
): Promise<PreparedCall | { refusal: string }> {
  const { agents } = context;
  const agent = agents.get(run.agent);
  if (!agent) throw unknownAgent(run.agent, agents, run.id);
  const task = toolTask({ kind: "prepare", run, call }, { state, session, retry: agent.retry });
  const options = { signal: new AbortController().signal, onDelta() {}, onLate() {} };
  const { result } = await perform(context, task, { run, agent, state }, options);
  if (result.status !== "success") return { refusal: result.error.message };
  if (result.output.type !== "prepared") throw new Error(`A tool task gave the output "${result.output.type}".`);
  return result.output;
}
