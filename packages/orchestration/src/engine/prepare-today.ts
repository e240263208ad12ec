import type { PreparedCall } from "@agent/contracts";
import type { DriverContext } from "../driver/context.ts";
import { toolTaskFor } from "../driver/tasks.ts";
import { unknownAgent } from "../errors.ts";
import type { Journal } from "../journal/journal.ts";
import type { Call, Run } from "../machine/state.ts";

/** What today's code makes of a call, or why it refuses it. Nothing is run or recorded. */
export async function prepareToday(
  { agents, executor }: DriverContext,
  { state, session }: Journal,
  run: Run,
  call: Call,
): Promise<PreparedCall | { refusal: string }> {
  const agent = agents.get(run.agent);
  if (!agent) throw unknownAgent(run.agent, agents, run.id);
  const task = toolTaskFor({ kind: "prepare", run, call }, state, session, agent.retry);
  const result = await executor.execute(task, { signal: new AbortController().signal, onDelta() {}, onLate() {} });
  if (result.status !== "success") return { refusal: result.error.message };
  if (result.output.type !== "prepared") throw new Error(`A tool task gave the output "${result.output.type}".`);
  return result.output;
}
