import {
  type ContentPart,
  type ExecutionResult,
  isRecord,
  isSameJson,
  type Json,
  type PreparedCall,
  parseJson,
  type ToolTask,
  textOf,
  textPart,
} from "@agent/contracts";
import { callResult } from "../../core/tasks.ts";
import { withheldResult } from "../../core/wording.ts";
import { blocked, type Guarded, type GuardedAttempt } from "./guarded.ts";
import { type Guarding, hasHook, pass } from "./hooks.ts";

/** One attempt at a tool task, with the hook that goes with it. Hooks do not count against the tool's timeout. */
export async function guardTool(attempt: GuardedAttempt<ToolTask>): Promise<Guarded> {
  const { executor, task, guarding, options } = attempt;
  if (!hasHook(guarding, task.action === "prepare" ? "beforeTool" : "afterTool"))
    return { result: await executor.execute(task, options) };
  if (task.action === "prepare") return { result: await guardCall(attempt) };
  // No run waits for a late result, so a hook that blocks or asks about one can only withhold it.
  const onLate = (late: ExecutionResult): void =>
    void guardResult(task, late, guarding).then(({ result }) => options.onLate(result));
  return guardResult(task, await executor.execute(task, { ...options, onLate }), guarding);
}

/**
 * Prepares a call and passes it through the `beforeTool` hooks. Arguments that a hook replaces are prepared again, so
 * the tool's schema and approval rule apply to them as if the model had written them.
 */
async function guardCall({ executor, task, guarding, options }: GuardedAttempt<ToolTask>): Promise<ExecutionResult> {
  const first = await executor.execute(task, options);
  if (first.status !== "success" || first.output.type !== "prepared") return first;
  const { tool } = task.input;
  const asked = first.output;
  const lens = {
    view: ({ input, effect }: PreparedCall) => ({ tool, input, effect }),
    async replace(_: PreparedCall, value: unknown): Promise<PreparedCall> {
      const input = { ...task.input, arguments: JSON.stringify(value) };
      const again = await executor.execute({ ...task, input }, options);
      if (again.status !== "success") throw new Error(`its replacement is not valid. ${again.error.message}`);
      return again.output as PreparedCall;
    },
  };
  const { state, asks, block } = await pass<PreparedCall>(guarding, "beforeTool", asked, lens, `the call to ${tool}`);
  if (block) return blocked(first, block, options.signal);
  const output: PreparedCall = {
    ...state,
    identity: asked.identity,
    asked: isSameJson(state.input, asked.input) ? undefined : asked.input,
    approval: asks ? { note: [asks, state.approval?.note].filter(Boolean).join(" ") } : state.approval,
  };
  return { ...first, output: { ...output, type: "prepared" } };
}

/** Passes a tool's result through the `afterTool` hooks. If one blocks or asks, a stand-in takes the result's place. */
export async function guardResult(task: ToolTask, given: ExecutionResult, guarding: Guarding): Promise<Guarded> {
  const said = toolsOwnContent(given);
  if (!said) return { result: given };
  const isError = given.status !== "success";
  const { tool } = task.input;
  const input: Json = parseJson(task.input.arguments) ?? null;
  const lens = {
    view: (content: ContentPart[]) => ({ tool, input, text: textOf(content), content, isError }),
    replace: (_: ContentPart[], value: unknown) => partsIn(value),
  };
  const { state, changed, asks, block } = await pass(guarding, "afterTool", said, lens, `the result of ${tool}`);
  const withContent = (content: ContentPart[]): ExecutionResult =>
    given.status === "success"
      ? { ...given, output: { type: "result", content } }
      : { ...given, error: { ...given.error, message: textOf(content) } };
  if (block && guarding.context.signal.aborted) return { result: blocked(given, block, guarding.context.signal) };
  const verdict = block ? { block } : asks && { asks };
  const altered = block !== undefined || (changed && !isSameJson(state, said));
  if (!verdict) return { result: withContent(state), altered };
  const standIn = isError ? [textPart("This call failed, and a guardrail has withheld why.")] : withheldResult.content;
  return { result: withContent(standIn), altered, withheld: { result: callResult(task, state, isError), ...verdict } };
}

/** What the tool itself said. Undefined for a timeout, and for a `reconcile` that found nothing. */
function toolsOwnContent(result: ExecutionResult): ContentPart[] | undefined {
  if (result.status === "failure") return [textPart(result.error.message)];
  return result.status === "success" && result.output.type === "result" ? result.output.content : undefined;
}

function partsIn(value: unknown): ContentPart[] {
  if (typeof value === "string") return [textPart(value)];
  const isPart = (part: unknown): part is ContentPart =>
    isRecord(part) &&
    (part.type === "text"
      ? typeof part.text === "string"
      : /^(image|file)$/.test(String(part.type)) && typeof part.mediaType === "string");
  if (Array.isArray(value) && value.length > 0 && value.every(isPart)) return value;
  throw new Error("its replacement must be text or a list of parts");
}
