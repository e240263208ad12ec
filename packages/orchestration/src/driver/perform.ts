import { type ExecuteOptions, type PreparedCall, secretsOf, type Tool } from "@agent/contracts";
import type { AgentPlan } from "../core/agent-plan.ts";
import { unknownAgent } from "../core/errors.ts";
import { isFlow } from "../core/lookups.ts";
import type { Call, Run, SessionState } from "../core/state.ts";
import type { Task } from "../core/tasks.ts";
import { guardCheck } from "../features/guards/guard-input.ts";
import { guardModel } from "../features/guards/guard-model.ts";
import { guardTool } from "../features/guards/guard-tool.ts";
import type { Guarded } from "../features/guards/guarded.ts";
import { heldOf } from "../features/guards/guards.ts";
import type { Journal } from "../journal/journal.ts";
import { guardingFor } from "../machine/hook-context.ts";
import { toolTask } from "../machine/tasks.ts";
import { withoutAsyncContext } from "./async-contexts.ts";
import type { DriverContext } from "./context.ts";
import { withAttachments } from "./load-attachments.ts";

/**
 * Where a task belongs. `state` is the session's as the task starts, and `step` is the task's code, if it is a flow's.
 */
export type TaskContext = { run: Run; agent: AgentPlan; state: SessionState; step?: Tool };

/** Carries out one task under its agent's middleware. Never rejects. */
export async function perform(
  { executor, store, secrets: all, outputFilter, clock, ids }: DriverContext,
  task: Task,
  { run, agent, state, step }: TaskContext,
  given: Omit<ExecuteOptions, "agent">,
): Promise<Guarded> {
  const options = { ...given, agent: agent.capabilities };
  // Middleware guards what a model chooses and is told. These tasks skip it: they are Belay's own work, or a flow
  // author's own code.
  if (task.kind === "agent" || task.kind === "memory" || (task.kind === "tool" && isFlow(run)))
    return { result: await executor.execute(task, { ...options, step }) };
  const purpose = task.purpose === "flow" ? undefined : task.purpose;
  const place = { run, state, session: task.contextRef.session, purpose };
  const { guarding, charges } = guardingFor(agent, place, options.signal, clock);
  const secrets = secretsOf(all, state.scope);
  const held = heldOf(run);
  const approved = held?.hook === "beforeModel" ? held.digest : undefined;
  const performed = await (task.kind === "tool"
    ? guardTool({ executor, task, guarding, options })
    : withAttachments(task, { store, run, agent, state, signal: options.signal }, (task) =>
        task.kind === "check"
          ? guardCheck(task, guarding, ids)
          : guardModel({ executor, task, guarding, options, schema: agent.output, secrets, outputFilter, approved }),
      ));
  return { ...performed, charges };
}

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

  // Whoever answers or checks a run need not be the one who started it.
  const { result } = await withoutAsyncContext(() => perform(context, task, { run, agent, state }, unobserved()));
  if (result.status !== "success") return { refusal: result.error.message };
  if (result.output.type !== "prepared") throw new Error(`A tool task gave the output "${result.output.type}".`);
  return result.output;
}

/** The options for a task that nothing can abort, and whose deltas and late result nobody wants. */
export function unobserved(): ExecuteOptions {
  return { signal: new AbortController().signal, onDelta() {}, onLate() {} };
}
