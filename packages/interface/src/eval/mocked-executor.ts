import {
  type ExecutionResult,
  type Executor,
  isNamedBy,
  type Json,
  outputText,
  type TaskOutput,
  textPart,
} from "@agent/contracts";

/** What becomes of a call that is not a read. `allowed` are the tools that run all the same. */
export type Writes = { others: "mock" | "refuse"; allowed: readonly string[] };

/**
 * Wraps an executor so that an evaluation changes nothing real: writes are mocked or refused unless they are allowed.
 * Calls are still validated and approved as usual.
 */
export function mockedExecutor(
  inner: Executor,
  writes: Writes,
  mocksOf: (rootRunId: string) => Record<string, Json>,
): Executor {
  return {
    async execute(task, options) {
      if (task.kind !== "tool" || task.action === "prepare" || task.purpose === "memory")
        return inner.execute(task, options);
      const { tool } = task.input;
      const mocks = mocksOf(task.contextRef.rootRunId ?? task.contextRef.runId);
      const mock = Object.hasOwn(mocks, tool) ? mocks[tool] : undefined;
      const isStep = task.purpose === "flow";
      const effect = (isStep ? options.step : options.agent?.tool(tool))?.effect;
      if (mock === undefined && (effect === "read" || isNamedBy(writes.allowed, tool)))
        return inner.execute(task, options);

      const base = { taskId: task.id, usage: { durationMs: 0 } };
      const giving = (output: TaskOutput): ExecutionResult => ({ ...base, status: "success", output });
      if (task.action === "reconcile") return giving({ type: "not-happened", settleMs: 0 });
      if (mock === undefined && writes.others === "refuse") {
        const message = `${tool} was refused, and nothing was changed.`;
        return {
          ...base,
          status: "failure",
          error: { class: "correctable", code: "refused", message, noEffect: true },
        };
      }
      const text = isStep ? (JSON.stringify(mock) ?? "") : outputText(mock === undefined ? "Done." : mock);
      return giving({ type: "result", content: [textPart(text)] });
    },
  };
}
