import { isBelayError, type Json, type Outcome } from "@agent/contracts";
import * as z from "zod";
import type { Run } from "../access/access.ts";
import { afterStoring, type Refusal } from "../errors.ts";
import { type Route, type RouteCall, route } from "../http/route.ts";
import { frame, sse } from "../http/sse.ts";
import { startChatRun } from "./chat-request.ts";
import { type CompletionRequest, clientMessagesOf, requestSchema } from "./openai-request.ts";
import { outcomeText, replyOf, unfinishedNotice, withdrawnNotice } from "./reply.ts";
import { type JsonFormat, jsonFormatOf } from "./response-format.ts";
import { RetryGuard, retriesUnmarked } from "./retries/retry-guard.ts";

const modelSchema = z.object({ id: z.string(), object: z.literal("model"), created: z.number(), owned_by: z.string() });
const completionSchema = z.looseObject({ id: z.string(), choices: z.array(z.looseObject({})) });
const modelOf = ({ name }: { name: string }): z.infer<typeof modelSchema> => ({
  id: name,
  object: "model",
  created: 0,
  owned_by: "belay",
});

/** Chat Completions, with agents as models. */
export const openAiRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/models",
    summary: "List the agents, as OpenAI's API lists models.",
    responses: { 200: z.object({ object: z.literal("list"), data: z.array(modelSchema) }) },
    handle: ({ access }) => ({ object: "list", data: access.agents().map(modelOf) }),
  }),
  route({
    method: "GET",
    path: "/v1/models/:id",
    summary: "Get an agent, as OpenAI's API gives a model.",
    responses: { 200: modelSchema },
    handle: ({ access, param }) => modelOf(access.agent(param("id"))),
  }),
  route({
    method: "POST",
    path: "/v1/chat/completions",
    summary: "Run an agent through OpenAI's Chat Completions. Takes the headers X-Belay-Session and Idempotency-Key.",
    body: requestSchema,
    responses: { 200: completionSchema, 202: completionSchema },
    // Ordinary clients send text here as a hint to OpenAI, so only a key that was made to delegate is taken at its word.
    userIn: ({ user }, { caller }) =>
      typeof user !== "string" ? user : caller.can.includes("delegate") ? { id: user } : undefined,
    handle: complete,
    onRateLimited: (call) => RetryGuard.for(call)?.noteRateLimited(),
  }),
];

/** A run that a request has started or joined, and how the client wants its answer. */
type Completion = {
  run: Run;
  /** The outcome with all of its actions, which decide whether a retry is safe. The client may be shown fewer. */
  whole(shown: Outcome<Json>): Promise<Outcome<Json>>;
  body: CompletionRequest;
  format?: JsonFormat;
  guard?: RetryGuard;
  needsFinalStatus: boolean;
};

async function complete(call: RouteCall<unknown, CompletionRequest>): Promise<Response> {
  const { service, access, request, body } = call;
  const session = request.headers.get("x-belay-session") || undefined;
  const key = request.headers.get("idempotency-key") || undefined;
  const format = await jsonFormatOf(body.response_format);
  const guard = RetryGuard.for(call);
  const start = async (runId?: string): Promise<Run> => {
    if (body.stream) service.reserveStream(access);
    const messages = body.messages.flatMap(clientMessagesOf);
    const preface = format && [format.instruction];
    return startChatRun(access, { agent: body.model, messages, preface, session, key, runId });
  };
  // Some clients retry almost every status but 400, and such a retry would start a second run.
  const needsFinalStatus = key === undefined && retriesUnmarked(request.headers);
  let run: Run;
  try {
    run = await (guard ? guard.join(start) : start());
  } catch (thrown) {
    const runId = isBelayError(thrown) ? thrown.runId : undefined;
    if (runId === undefined || !needsFinalStatus) throw thrown;
    const { error } = service.refusal(thrown, access);
    return Response.json({ error }, { status: 400, headers: { "x-belay-run": encodeURIComponent(runId) } });
  }
  const whole = async (shown: Outcome<Json>): Promise<Outcome<Json>> => {
    const found = access.isCustomer ? await access.find(run.id, "run") : undefined;
    return found ? { ...shown, actions: found.info.actions } : shown;
  };
  const completion = { run, whole, body, format, guard, needsFinalStatus };
  const headers = { "x-belay-run": encodeURIComponent(run.id), "x-belay-session": session ?? run.session };
  if (body.stream)
    return sse(service, (signal) => chunks(completion, signal), {
      access,
      headers,
      failed: (error) => errorChunks(completion, error),
    });

  const refuse = ({ status, error }: Refusal, mayRetry: boolean, mayHaveWritten = true): Response =>
    Response.json(
      { error: { ...error, runId: run.id } },
      {
        status: needsFinalStatus && mayHaveWritten ? 400 : status,
        headers: { ...headers, "x-should-retry": String(mayRetry) },
      },
    );
  try {
    const outcome = await whole(await run.outcome());
    await guard?.answer(outcome);
    const failure = failureOf(outcome);
    if (failure) return refuse(failure, false, outcome.actions.length > 0);
    const content = format ? await format.answerOf(outcome) : outcomeText(outcome);
    const answer = { ...wholeOf(completion, content), usage: usageOf(outcome), belay: aboutRun(outcome) };
    return Response.json(answer, { headers });
  } catch (thrown) {
    const refusal = service.refusal(afterStoring(thrown, run.id), access);
    if (refusal.error.code !== "run_unreachable") return refuse(refusal, false);
    // This server is stopping or has lost its store, and the run goes on. A retry that can be known joins it, here or on
    // another server. Any other would start a second run, so its client is given no error to retry.
    const retryJoins = !needsFinalStatus && (guard ?? key) !== undefined;
    if (retryJoins || format) return refuse(refusal, retryJoins);
    const belay = { runId: run.id, session: run.session, status: "running", interrupts: [] };
    return Response.json({ ...wholeOf(completion, unfinishedNotice(run)), belay }, { status: 202, headers });
  }
}

function wholeOf(completion: Completion, content: string): object {
  const message = { role: "assistant", content, refusal: null };
  const choices = [{ index: 0, message, logprobs: null, finish_reason: "stop" }];
  return { ...headOf(completion), object: "chat.completion", choices };
}

async function* chunks(completion: Completion, signal: AbortSignal): AsyncGenerator<string> {
  const { run, body, format, guard } = completion;
  const chunk = chunkWriter(completion);
  guard?.leaveOn(signal);
  yield chunk({ role: "assistant", content: "" });
  let gap = "";
  let hasText = false;
  for await (const piece of replyOf(run, signal)) {
    if (piece.type === "reasoning") yield chunk({ reasoning_content: piece.text });
    // JSON is sent whole once it has been checked, without any text that came before it.
    else if (piece.type === "text" && !format) {
      await guard?.noteText();
      yield chunk({ content: gap + piece.text });
      [gap, hasText] = ["", true];
    } else if (piece.type === "step" && hasText) [gap, hasText] = ["\n\n", false];
    else if (piece.type === "retract" && hasText) {
      // The protocol cannot take text back.
      yield chunk({ content: withdrawnNotice });
      [gap, hasText] = ["\n\n", false];
    } else if (piece.type === "end") {
      const outcome = await completion.whole(piece.outcome);
      await guard?.answer(outcome);
      const failure = failureOf(outcome);
      if (failure) return yield errorChunks(completion, failure.error, outcome.actions.length > 0);
      if (format) yield chunk({ content: await format.answerOf(outcome) });
      else if (outcome.status === "paused") yield chunk({ content: (hasText ? "\n\n" : gap) + outcomeText(outcome) });
      yield chunk({}, { belay: aboutRun(outcome) }, "stop");
      if (body.stream_options?.include_usage) yield chunk({}, { choices: [], usage: usageOf(outcome) });
      yield "data: [DONE]\n\n";
    }
  }
}

function chunkWriter(completion: Completion): (delta: object, more?: object, finishReason?: string) => string {
  const head = { ...headOf(completion), object: "chat.completion.chunk" };
  return (delta, more, finishReason) =>
    frame({ ...head, choices: [{ index: 0, delta, finish_reason: finishReason ?? null }], ...more });
}

/** The AI SDK sends a request again if its stream has an error before any text, so it is given a line break first. */
function errorChunks(completion: Completion, error: Refusal["error"], mayHaveWritten = true): string {
  const text = completion.needsFinalStatus && mayHaveWritten ? chunkWriter(completion)({ content: "\n" }) : "";
  return text + frame({ error: { ...error, runId: completion.run.id } });
}

function headOf({ run, body }: Completion): object {
  return { id: run.id, created: Math.floor(Date.now() / 1000), model: body.model };
}

function failureOf(outcome: Outcome<Json>): (Refusal & { error: { type: string } }) | undefined {
  const type = "run_failed";
  if (outcome.status === "failed") return { status: 502, error: { ...outcome.error, type } };
  if (outcome.status !== "cancelled") return undefined;
  return { status: 409, error: { code: "cancelled", message: outcomeText(outcome), type } };
}

/** A customer's outcome has no usage. */
function usageOf({ usage }: Partial<Outcome<Json>>): object | undefined {
  if (!usage) return undefined;
  const { inputTokens, outputTokens } = usage;
  return { prompt_tokens: inputTokens, completion_tokens: outputTokens, total_tokens: inputTokens + outputTokens };
}

function aboutRun({ runId, session, status, interrupts }: Outcome<Json>): object {
  return { runId, session, status, interrupts };
}
