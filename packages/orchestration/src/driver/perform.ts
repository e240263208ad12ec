import type { ExecuteOptions, HookContext } from "@agent/contracts";
import { guardInput, shown } from "../guards/guard-input.ts";
import { guardModel } from "../guards/guard-model.ts";
import { guardTool } from "../guards/guard-tool.ts";
import { blocked, type Guarded } from "../guards/guarded.ts";
import type { Guarding } from "../guards/hooks.ts";
import { withOwnCallIds } from "../ids.ts";
import { expected, type Run } from "../machine/state.ts";
import type { DriverContext } from "./context.ts";
import type { CheckTask, Performed, Task } from "./finished.ts";

/** Carries out one task under its agent's middleware. Never rejects. */
export async function perform(
  { agents, executor, secrets, outputFilter }: DriverContext,
  task: Task,
  { run, scope }: { run: Run; scope?: string },
  options: ExecuteOptions,
): Promise<Performed> {
  const { middleware, output: schema } = expected(agents.get(task.agent), "an agent");
  const { session, runId } = task.contextRef;
  const { agent, purpose } = task;
  const charges: NonNullable<Guarded["charges"]> = [];
  const charge: HookContext["charge"] = ({ inputTokens, outputTokens, costUsd }) => {
    const amount = (given: unknown): number | undefined =>
      Number.isFinite(given) ? Math.max(0, Number(given)) : undefined;
    charges.push({ inputTokens: amount(inputTokens), outputTokens: amount(outputTokens), costUsd: amount(costUsd) });
  };
  const context = { agent, runId, session, scope, data: run.data, purpose, signal: options.signal, charge };
  const guarding = { middleware, context };
  const approved = run.held?.hook === "beforeModel" ? run.held.digest : undefined;
  const performed = await (task.kind === "check"
    ? check(task, guarding)
    : task.kind === "model"
      ? guardModel(executor, task, { ...guarding, schema, secrets, outputFilter, approved }, options)
      : guardTool(executor, task, guarding, options));
  return { ...performed, charges };
}

async function check({ id: taskId, input }: CheckTask, guarding: Guarding): Promise<Performed> {
  const { state, changed, asks, block } = await guardInput(guarding, input);
  const base = { taskId, usage: { durationMs: 0 } };
  if (block) return { result: blocked(base, block, guarding.context.signal) };
  const messages = changed ? withOwnCallIds(state) : undefined;
  return {
    result: { ...base, status: "success", output: { type: "result", content: [] } },
    replacement: messages,
    asks: asks === undefined ? undefined : { hook: "onInput", message: asks, input: shown(state), messages },
  };
}
