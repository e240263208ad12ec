import {
  BelayError,
  type Clock,
  type ExecuteOptions,
  type ExecutionResult,
  isBelayError,
  type Json,
  type Model,
  type ModelReply,
  type ModelTask,
  messageOf,
  type OutputSchema,
  type Price,
  type TaskError,
  type TaskOutput,
  type TokenUsage,
  textOf,
  toTaskError,
} from "@agent/contracts";
import { attempt } from "./attempt.ts";

/** One attempt at a request. The reply's parts are taken as they are: nothing is parsed out of its text. */
export async function runModelTask(
  task: ModelTask,
  { model, output }: { model: Model; output?: OutputSchema },
  clock: Clock,
  { signal, onDelta }: ExecuteOptions,
): Promise<ExecutionResult> {
  const label = `Model "${model.provider}/${model.id}"`;
  const began = clock.now();
  let tokens: TokenUsage | undefined;
  let hasAnswered = false;

  const end = await attempt({ clock, timeoutMs: task.timeoutMs, signal }, async (signal) => {
    const reply = await model.generate(task.input, {
      signal,
      onDelta(delta) {
        hasAnswered = true;
        if (!signal.aborted) onDelta(delta);
      },
      onUsage(usage) {
        tokens = usage;
      },
    });
    hasAnswered = true;
    tokens = reply.usage ?? tokens;
    return judge(reply, output, label);
  });

  if (end.status === "threw" && isBelayError(end.error)) tokens = end.error.usage ?? tokens;
  const costUsd = tokens || hasAnswered ? costOf(tokens, model.price) : 0;
  const base = { taskId: task.id, usage: { durationMs: clock.now() - began, ...tokens, costUsd } };
  const failed = (error: TaskError): ExecutionResult => ({
    ...base,
    status: "late" in end ? end.status : "failure",
    error,
  });
  switch (end.status) {
    case "returned":
      return { ...base, status: "success", output: end.value };
    case "threw":
      if (isBelayError(end.error)) return failed(toTaskError(end.error));
      return failed({ class: "fatal", code: "model_threw", message: `${label} threw: ${messageOf(end.error)}` });
    case "timeout":
      return failed({ class: "transient", code: "timeout", message: `${label} did not finish in time.` });
    case "cancelled":
      return failed({ class: "fatal", code: "cancelled", message: "Cancelled." });
  }
}

/** Finds what makes a reply unusable: a call that was cut off, no answer, or an answer that does not fit `output`. */
async function judge(reply: ModelReply, output: OutputSchema | undefined, label: string): Promise<TaskOutput> {
  const { content, finish = "stop", modelVersion, contextWindow } = reply;
  const usable = { type: "reply", content, finish, modelVersion, contextWindow } as const;
  const unusable = (code: string, message: string): TaskOutput => ({
    ...usable,
    content: content.filter(({ type }) => type !== "call"),
    problem: { code, message },
  });
  if (content.some(({ type }) => type === "call"))
    return finish === "length" ? unusable("call_cut_off", "Your call was cut off.") : usable;
  if (content.length === 0) throw new BelayError("empty_reply", `${label} said nothing.`, { class: "transient" });
  if (textOf(content) === "") return unusable("no_answer", "Your reply held only reasoning.");
  const answer = await output?.read(textOf(content));
  if (answer?.ok === false)
    return unusable("invalid_output", `Your answer does not fit: ${answer.problems.join("; ")}.`);
  return { ...usable, value: answer?.value as Json };
}

/** Null when the cost cannot be known. A free model costs nothing, whatever it used. */
function costOf(tokens: TokenUsage | undefined, price: Price | undefined): number | null {
  if (!price) return null;
  if (!tokens) return price.inputPerMTok + price.outputPerMTok === 0 ? 0 : null;
  return (tokens.inputTokens * price.inputPerMTok + tokens.outputTokens * price.outputPerMTok) / 1e6;
}
