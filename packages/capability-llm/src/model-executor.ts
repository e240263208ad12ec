import {
  type ActionParser,
  BelayError,
  type ExecuteOptions,
  type ExecutionResult,
  isBelayError,
  type Model,
  type ModelReply,
  type ModelTask,
  messageOf,
  type ParsedReply,
  type TaskError,
  type TaskOutput,
  type TokenUsage,
  textOf,
  toTaskError,
} from "@agent/contracts";
import { withDeadline } from "@agent/infra";
import { checkReply } from "./check-reply.ts";

const mostCalls = 256;

/** One attempt at a model request: load, generate, parse. Never rejects. */
export async function executeModelTask(
  task: ModelTask,
  { model, parser }: { model: Model; parser: ActionParser },
  options: ExecuteOptions,
): Promise<ExecutionResult> {
  const label = `${model.provider}/${model.id}`;
  let began = performance.now();
  let tokens: TokenUsage | undefined;
  let live = true;

  const generate = async (signal: AbortSignal): Promise<TaskOutput> => {
    const filter = parser.stream?.(options.onDelta, task.input.tools);
    const reply = await model.generate(task.input, {
      signal,
      onDelta: (delta) => void (live && (filter ? filter.push(delta) : options.onDelta(delta))),
    });
    checkReply(reply, label);
    tokens = reply.usage;
    if (live) filter?.end();
    return outputOf(reply, parser.parse(reply, task.input.tools), label);
  };

  const { load } = model;
  const loaded = load && (await withDeadline(Infinity, options.signal, (signal) => load.call(model, { signal })));
  began = performance.now();
  const attempt =
    loaded && loaded.status !== "returned" ? loaded : await withDeadline(task.timeoutMs, options.signal, generate);
  live = false;

  if (attempt.status === "threw" && isBelayError(attempt.error)) tokens ??= attempt.error.usage;
  const usage = { durationMs: Math.round(performance.now() - began), costUsd: costOf(model, tokens), ...tokens };
  const base = { taskId: task.id, usage };
  switch (attempt.status) {
    case "returned":
      return { status: "success", output: attempt.value, ...base };
    case "threw":
      return { ...base, status: "failure", error: errorOf(attempt.error, label) };
    case "timeout": {
      const message = `Model "${label}" did not finish in ${task.timeoutMs} ms. If it is just slow, raise its timeoutMs.`;
      return { ...base, status: "timeout", error: { class: "transient", code: "timeout", message } };
    }
    case "cancelled":
      return { ...base, status: "cancelled", error: { class: "fatal", code: "cancelled", message: "Cancelled." } };
  }
}

/** The rules that hold under any parser: a cut-off call never runs, and a reply must say or do something. */
function outputOf(reply: ModelReply, parsed: ParsedReply, label: string): TaskOutput {
  const finish = reply.finish ?? "stop";
  const calls = parsed.content.filter((part) => part.type === "call").length;
  let { problem } = parsed;
  if (finish === "length" && (calls > 0 || problem)) {
    const message = "Your reply reached the output limit inside a tool call, so nothing ran. Send a shorter call.";
    problem = { code: "call_cut_off", message };
  } else if (calls > mostCalls) {
    const message = `Your reply held ${calls} tool calls, so nothing ran. Send at most ${mostCalls} at a time.`;
    problem = { code: "too_many_calls", message };
  } else if (!problem && calls === 0 && textOf(parsed.content).trim() === "") {
    if (finish === "stop" && !parsed.content.some((part) => part.type === "reasoning")) {
      throw new BelayError("empty_reply", `Model "${label}" gave an empty reply. Try again later.`, {
        class: "transient",
      });
    }
    const message = "Your reply held only reasoning, and calls inside reasoning do not run. Answer, or call a tool.";
    problem = { code: "no_answer", message };
  }
  const content = problem ? parsed.content.filter((part) => part.type !== "call") : parsed.content;
  return { type: "reply", content, finish, problem, modelVersion: reply.modelVersion };
}

function costOf({ price }: Model, tokens: TokenUsage | undefined): number | null {
  if (!price) return null;
  return ((tokens?.inputTokens ?? 0) * price.inputPerMTok + (tokens?.outputTokens ?? 0) * price.outputPerMTok) / 1e6;
}

function errorOf(error: unknown, label: string): TaskError {
  if (isBelayError(error)) return toTaskError(error);
  return { class: "fatal", code: "model_threw", message: `Model "${label}" threw: ${messageOf(error)}` };
}
