import {
  type ActionParser,
  type ExecuteOptions,
  type ExecutionResult,
  isBelayError,
  isDelta,
  type Model,
  type ModelTask,
  messageOf,
  type OutputSchema,
  type ResourceUsage,
  synchronous,
  type TaskError,
  type TaskOutput,
  type TokenUsage,
  toTaskError,
} from "@agent/contracts";
import { withDeadline } from "@agent/infra";
import { checkReply, isUsage, usageIn } from "./check-reply.ts";
import { interpretReply } from "./interpret-reply.ts";
import { amount } from "./pricing/stated-charge.ts";
import type { Tariff } from "./pricing/tariff.ts";
import type { WithOwn } from "./providers/by-credential.ts";

/**
 * A model, with what is needed to read and price its replies. Without a `tariff`, only a stated charge is known. With
 * `withOwn`, requests go to the model that has the run's own credentials, and `model` only describes it.
 */
export type ModelKit = {
  model: Model;
  parser: ActionParser;
  tariff?: Tariff;
  output?: OutputSchema;
  withOwn?: WithOwn<Model>;
};

const cancelled: TaskError = { class: "fatal", code: "cancelled", message: "Cancelled." };

/**
 * Makes one attempt at a model request: it loads the model, generates a reply and parses it. It never rejects: a
 * failure is a result.
 */
export function executeModelTask(task: ModelTask, kit: ModelKit, options: ExecuteOptions): Promise<ExecutionResult> {
  if (!kit.withOwn) return attemptRequest(task, kit, options);
  const { signal } = options;
  const unsent = (error: unknown): ExecutionResult => ({
    taskId: task.id,
    usage: { durationMs: 0, costUsd: 0 },
    ...(signal.aborted
      ? { status: "cancelled", error: cancelled }
      : { status: "failure", error: errorOf(error, task.model) }),
  });
  return kit.withOwn(task, signal, (model) => attemptRequest(task, { ...kit, model }, options)).catch(unsent);
}

async function attemptRequest(task: ModelTask, kit: ModelKit, options: ExecuteOptions): Promise<ExecutionResult> {
  const { model, parser, output } = kit;
  const label = `${model.provider}/${model.id}`;
  let tokens: TokenUsage | undefined;
  let version: string | undefined;
  let hasAnswered = false;
  let live = true;

  const generate = async (signal: AbortSignal): Promise<TaskOutput> => {
    const request = task.input;
    const sent = synchronous(parser.prepare?.(request)) ?? request;
    const filter = synchronous(parser.stream?.(options.onDelta, request.tools));
    const reply = await model.generate(sent, {
      signal,
      onDelta(delta) {
        hasAnswered = true;
        if (live && isDelta(delta)) filter ? filter.push(delta) : options.onDelta(delta);
      },
      onUsage(usage) {
        if (isUsage(usage)) tokens = usage;
      },
    });
    hasAnswered = true;
    if (isUsage(reply?.usage)) tokens = reply.usage;
    checkReply(reply, label);
    version = reply.modelVersion;
    if (live) filter?.end();
    const unforced = reply.unforced || sent.tools.length < request.tools.length;
    return interpretReply({ ...reply, unforced }, request, { parser, output, label });
  };

  const { load } = model;
  const loaded = load && (await withDeadline(Infinity, options.signal, (signal) => load.call(model, { signal })));
  const began = performance.now();
  const attempt =
    loaded && loaded.status !== "returned" ? loaded : await withDeadline(task.timeoutMs, options.signal, generate);
  live = false;

  if (attempt.status === "threw") tokens = usageIn(attempt.error) ?? tokens;
  const durationMs = Math.round(performance.now() - began);
  // A request that was refused or never answered costs nothing, even if the model's price is unknown.
  const costUsd = tokens || hasAnswered ? costOf(kit, tokens, version) : 0;
  const usage: ResourceUsage = { durationMs, ...tokens, costUsd };
  const base = { taskId: task.id, usage };
  switch (attempt.status) {
    case "returned":
      return { status: "success", output: attempt.value, ...base };
    case "threw": {
      const error = errorOf(attempt.error, label);
      if (error.code !== "unparseable_call") return { ...base, status: "failure", error };
      // The server rejected the model's call before our parser saw it. It is reported as a reply with a problem, so
      // that the model is asked to correct it.
      const problem = { code: error.code, message: error.message };
      return { ...base, status: "success", output: { type: "reply", content: [], finish: "stop", problem } };
    }
    case "timeout": {
      const message = `Model "${label}" did not finish in ${task.timeoutMs} ms. If it is just slow, raise its timeoutMs.`;
      return { ...base, status: "timeout", error: { class: "transient", code: "timeout", message } };
    }
    case "cancelled":
      return { ...base, status: "cancelled", error: cancelled };
  }
}

function costOf({ tariff }: ModelKit, tokens: TokenUsage | undefined, version: string | undefined): number | null {
  if (tokens) return tariff?.(tokens, version) ?? amount(tokens.costUsd) ?? null;
  const isFree = tariff?.({ inputTokens: 1, outputTokens: 1 }, version) === 0;
  return isFree ? 0 : null;
}

function errorOf(error: unknown, label: string): TaskError {
  if (isBelayError(error)) return toTaskError(error);
  return { class: "fatal", code: "model_threw", message: `Model "${label}" threw: ${messageOf(error)}` };
}
