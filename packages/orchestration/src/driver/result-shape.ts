import { type ExecutionResult, isRecord, type PreparedCall, type TaskOutput, type TaskUnit } from "@agent/contracts";

// A user's executor can return anything, and what it returns is stored for good. The compiler's types are only a claim.

const counts = [
  "inputTokens",
  "outputTokens",
  "cachedInputTokens",
  "cacheWriteTokens",
  "reasoningTokens",
  "costUsd",
] as const;

/** Whether the result has the shape that this kind of task must give, as far as the machine reads it. */
export function fitsTask(task: TaskUnit, result: ExecutionResult): boolean {
  if (typeof result?.usage?.durationMs !== "number") return false;
  if (!counts.every((name) => typeof (result.usage[name] ?? 0) === "number")) return false;
  if (result.status === "success") return isRecord(result.output) && fitsOutput(task, result.output);
  const { message, code, retryAfterMs } = result.error ?? {};
  return typeof message === "string" && typeof code === "string" && typeof (retryAfterMs ?? 0) === "number";
}

function fitsOutput(task: TaskUnit, output: TaskOutput): boolean {
  const action = task.kind === "tool" ? task.action : task.kind;
  switch (output.type) {
    case "reply":
      return (
        action === "model" &&
        areParts(output.content) &&
        (!output.problem || typeof output.problem.message === "string")
      );
    case "admitted":
      return (
        action === "agent" && Array.isArray(output.messages) && output.messages.every((one) => areParts(one?.content))
      );
    case "prepared":
      return action === "prepare" && isPrepared(output);
    case "result":
      return (action === "execute" || action === "reconcile") && areParts(output.content);
    case "not-happened":
      return action === "reconcile" && output.settleMs >= 0;
    case "cannot-tell":
      return action === "reconcile";
    default:
      return false;
  }
}

function isPrepared({ input, identity, effect, question, action }: PreparedCall): boolean {
  return (
    JSON.stringify(input) !== undefined &&
    Array.isArray(identity) &&
    (effect === "read" || effect === "idempotent" || effect === "write") &&
    (!question || typeof question.message === "string") &&
    (!action || ["delegate", "handoff", "board", "sleep"].includes(action.type))
  );
}

function areParts(content: unknown): boolean {
  return Array.isArray(content) && content.every(isPart);
}

function isPart(part: unknown): boolean {
  if (!isRecord(part)) return false;
  if (part.type === "text" || part.type === "reasoning") return typeof part.text === "string";
  if (part.type === "call") return typeof part.name === "string" && typeof part.arguments === "string";
  return part.type === "result" ? areParts(part.content) : typeof part.mediaType === "string";
}
