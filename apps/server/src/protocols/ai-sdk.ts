import { type Answer, type ContentPart, isBelayError, parseJson, textPart } from "@agent/contracts";
import { check, identifier, listOf } from "@agent/interface/host";
import * as z from "zod";
import type { Access, Run } from "../access/access.ts";
import { invalid } from "../errors.ts";
import { type Route, route } from "../http/route.ts";
import { frame, sse } from "../http/sse.ts";
import { assertFewAnswers } from "../intake/input-size.ts";
import { most } from "../intake/limits.ts";
import { whole } from "../routes/shapes.ts";
import type { Service } from "../service.ts";
import { answerEach } from "./answer-each.ts";
import { type ClientMessage, roleOf, startChatRun } from "./chat-request.ts";
import { placeMessage } from "./edits.ts";
import { type Call, type Ending, replyOf, withdrawnNotice } from "./reply.ts";

const part = z.object({
  type: z.string(),
  text: z.string().optional(),
  url: z.string().optional(),
  mediaType: z.string().optional(),
  filename: z.string().optional(),
  state: z.string().optional(),
  approval: z.object({ id: z.string(), approved: z.boolean().optional(), reason: z.string().optional() }).optional(),
});
const message = z.object({ id: z.string().optional(), role: z.string(), parts: listOf(z.array(part), most.parts) });
/** Every field that `useChat` sends, and `data`. Any other is the application's own, and is ignored. */
export const requestSchema = z.object({
  id: identifier.describe("The session."),
  messages: listOf(z.array(message).min(1), most.messages),
  trigger: z.string().nullish().describe("regenerate-message marks a request to answer a message again."),
  messageId: z.string().nullish().describe("The message that was edited, or that holds the approvals' responses."),
  data: z.unknown().optional().describe("The run's data."),
});

/**
 * A run to stream, the approvals that the request has answered, and the client's major version. `joins` means that an
 * earlier request started the run.
 */
type Streaming = { run: Run; answered?: string[]; joins?: boolean; sdk: number };

/** The AI SDK's UI message stream, for `useChat`. */
export const aiSdkRoutes: Route[] = [
  route({
    method: "POST",
    path: "/v1/agents/:agent/chat",
    summary: "Run an agent, or answer its approvals, through the AI SDK's UI message stream.",
    body: requestSchema,
    responses: { 200: "text/event-stream" },
    async handle({
      service,
      access,
      param,
      request: { headers },
      body: { id: session, messages, trigger, messageId, data },
    }) {
      service.reserveStream(access);
      const sdk = sdkOf(headers);
      const subject = messages.find(({ id }) => id === messageId) ?? messages.at(-1);
      if (subject?.role !== "assistant") {
        const request = { agent: param("agent"), session, data, messages: messages.map(clientMessagesOf) };
        const isRedo = trigger === "regenerate-message" || (subject !== undefined && subject.id === messageId);
        const { joins, ...placing } = await placeMessage(access, request, isRedo);
        return streamed(service, access, { run: await startChatRun(access, { ...request, ...placing }), joins, sdk });
      }
      const answers = subject.parts.flatMap(({ state, approval }) => {
        if (state !== "approval-responded" || approval?.approved === undefined) return [];
        const answer: Answer = approval.approved ? { type: "approve" } : { type: "deny", reason: approval.reason };
        return { id: approval.id, answer };
      });
      const answered = answers.map(({ id }) => id);
      try {
        return streamed(service, access, { run: await storeAnswers(access, session, answers), answered, sdk });
      } catch (error) {
        if (!isBelayError(error) || error.code !== "partly_answered") throw error;
        // A 4xx would say that nothing was stored.
        return messageStream(service, access, error.runId ?? "", () => ({ next: () => Promise.reject(error) }));
      }
    },
  }),
  route({
    method: "GET",
    path: "/v1/agents/:agent/chat/:id/stream",
    summary: "Stream a chat's unfinished run again from its start. 204 if it has none.",
    responses: { 200: "text/event-stream", 204: null },
    async handle({ service, access, param, request: { headers } }) {
      const latest = await access.latest(param("id"), "read");
      if (latest?.status !== "queued" && latest?.status !== "running") return new Response(null, { status: 204 });
      service.reserveStream(access);
      return streamed(service, access, { run: await access.run(latest.runId), sdk: sdkOf(headers) });
    },
  }),
];

/**
 * The client's major version. A client does not state it unless it is told to, and throws on any chunk or field that it
 * does not know. So without the header, nothing is sent that needs version 7.
 */
function sdkOf(headers: Headers): number {
  return check(whole, headers.get("x-belay-ai-sdk") ?? "6", "X-Belay-AI-SDK", "invalid_input");
}

/**
 * Stores the client's answers. The client only names an interrupt: the call that runs is the one in the journal, and
 * the key needs the permission to answer.
 */
async function storeAnswers(access: Access, session: string, answers: { id: string; answer: Answer }[]): Promise<Run> {
  assertFewAnswers(answers.map(({ id }) => id));
  for (const { id } of answers)
    if ((await access.interrupt(id, "answer")).session !== session)
      throw invalid(`Interrupt ${id} belongs to another chat.`);
  const run = await answerEach(answers, ({ id, answer }) => access.answer(id, answer));
  if (!run)
    throw invalid(
      "The messages must end with one from the user, or with an approval's response. The client's tools are not used.",
    );
  return run;
}

function streamed(service: Service, access: Access, streaming: Streaming): Response {
  async function* frames(signal: AbortSignal): AsyncGenerator<string> {
    for await (const chunk of chunks(streaming, signal)) yield frame(chunk);
    yield "data: [DONE]\n\n";
  }
  return messageStream(service, access, streaming.run.id, frames);
}

function messageStream(service: Service, access: Access, runId: string, frames: Parameters<typeof sse>[1]): Response {
  const headers = { "x-vercel-ai-ui-message-stream": "v1", "x-belay-run": encodeURIComponent(runId) };
  return sse(service, frames, {
    access,
    headers,
    failed: ({ message: errorText }) => frame({ type: "error", errorText }),
  });
}

async function* chunks(streaming: Streaming, signal: AbortSignal): AsyncGenerator<object> {
  const { run, answered, sdk } = streaming;
  yield { type: "start", messageId: run.id, messageMetadata: { runId: run.id } };
  let open: { type: string; id: string } | undefined;
  let [count, isInStep] = [0, false];
  for await (const piece of replyOf(run, signal, answered)) {
    if (open && open.type !== piece.type) {
      yield { type: `${open.type}-end`, id: open.id };
      open = undefined;
    }
    if (piece.type === "text" || piece.type === "reasoning") {
      if (!open) {
        open = { type: piece.type, id: String(++count) };
        yield { type: `${open.type}-start`, id: open.id };
      }
      yield { type: `${open.type}-delta`, id: open.id, delta: piece.text };
    } else if (piece.type === "step") {
      if (isInStep) yield { type: "finish-step" };
      isInStep = true;
      yield { type: "start-step" };
    } else if (piece.type === "retract") yield* sdk >= 7 ? [{ type: "reset-step" }] : noticeChunks(String(++count));
    else if (piece.type === "call") yield inputChunk(piece);
    else if (piece.type === "result") {
      const { callId: toolCallId, status, output } = piece;
      if (status === "denied") yield { type: "tool-output-denied", toolCallId };
      else if (status === "error") yield { type: "tool-output-error", toolCallId, errorText: output };
      else yield { type: "tool-output-available", toolCallId, output: structured(output) };
    } else if (piece.type === "end") yield* lastChunks(piece, isInStep, streaming);
  }
}

/** Before version 7, nothing can remove a part from a message. So a part of its own says that the text was withdrawn. */
function noticeChunks(id: string): object[] {
  return [
    { type: "text-start", id },
    { type: "text-delta", id, delta: `${withdrawnNotice}\n\n` },
    { type: "text-end", id },
  ];
}

/** A result that is a JSON object or array as its value, and any other as its text. */
function structured(output: string): unknown {
  return (/^[[{]/.test(output) && parseJson(output)) || output;
}

function* lastChunks(ending: Ending, isInStep: boolean, { sdk, joins }: Streaming): Generator<object> {
  const { outcome, asks, hasWaitingCalls } = ending;
  // `useChat` sends approvals only once every call in the last step has a response. A waiting sub-agent's call never
  // gets one, so the approvals go in a step of their own.
  const needsOwnStep = hasWaitingCalls && asks.length > 0;
  if (needsOwnStep) yield* [...(isInStep ? [{ type: "finish-step" }] : []), { type: "start-step" }];
  for (const { interrupt, call, isShown } of asks) {
    if (!isShown || !needsOwnStep) yield inputChunk(call);
    const { id, kind, message } = interrupt;
    const reason = sdk >= 7 ? message : undefined;
    if (kind === "approval") yield { type: "tool-approval-request", approvalId: id, toolCallId: call.callId, reason };
    else yield { type: "data-interrupt", id, data: interrupt };
  }
  if (isInStep || needsOwnStep) yield { type: "finish-step" };
  const messageMetadata = { status: outcome.status, usage: outcome.usage };
  if (outcome.status === "failed") yield { type: "error", errorText: outcome.error.message };
  // A client shows nothing for an abort, and the one that asks again may not know of the cancellation.
  else if (outcome.status === "cancelled" && joins)
    yield { type: "error", errorText: "This answer was cancelled. Regenerate it to get a new one." };
  else if (outcome.status === "cancelled") yield { type: "abort" };
  else yield { type: "finish", finishReason: outcome.status === "done" ? "stop" : "tool-calls", messageMetadata };
}

/** `providerExecuted` keeps the client from running a tool of that name itself. */
function inputChunk({ callId, tool, input }: Call): object {
  return { type: "tool-input-available", toolCallId: callId, toolName: tool, input, providerExecuted: true };
}

function clientMessagesOf({ id, role, parts }: z.infer<typeof message>): ClientMessage {
  const content = parts.flatMap(({ type, text, url = "", mediaType = "", filename }): ContentPart[] => {
    if (type === "text") return [textPart(text ?? "")];
    return type === "file" && role === "user" ? [{ type, mediaType, url, name: filename }] : [];
  });
  return { id, role: roleOf(role), content };
}
