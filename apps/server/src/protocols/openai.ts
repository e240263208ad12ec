import { type ContentPart, type Json, type Outcome, textPart } from "@agent/contracts";
import * as z from "zod";
import type { Run } from "../access/access.ts";
import { type Route, route } from "../http/route.ts";
import { frame, sse } from "../http/sse.ts";
import { type ClientMessage, startChatRun } from "./chat-request.ts";
import { outcomeText, replyOf } from "./reply.ts";

const part = z.discriminatedUnion(
  "type",
  [
    z.object({ type: z.literal("text"), text: z.string() }),
    z.object({ type: z.literal("refusal"), refusal: z.string() }),
    z.object({ type: z.literal("image_url"), image_url: z.object({ url: z.string() }) }),
    z.object({ type: z.literal("file"), file: z.object({ file_data: z.string(), filename: z.string().optional() }) }),
  ],
  { error: "this must be text, image_url or file." },
);

const noClientTools = "an agent has tools of its own, and cannot call the client's.";
const requestSchema = z.object({
  model: z.string().describe("An agent's name."),
  messages: z.array(z.object({ role: z.string(), content: z.union([z.string(), z.array(part)]).nullish() })).min(1),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  n: z.literal(1, "a run has one answer.").nullish(),
  tool_choice: z.enum(["auto", "none"], noClientTools).nullish(),
});

const modelSchema = z.object({ id: z.string(), object: z.literal("model"), created: z.number(), owned_by: z.string() });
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
    responses: { 200: z.looseObject({ id: z.string(), choices: z.array(z.looseObject({})) }) },
    async handle({ service, access, request, body: { model, messages, stream, stream_options: options } }) {
      if (stream) service.assertCanStream();
      const session = request.headers.get("x-belay-session") || undefined;
      const key = request.headers.get("idempotency-key") || undefined;
      const run = await startChatRun(access, {
        agent: model,
        messages: messages.flatMap(clientMessagesOf),
        session,
        key,
      });
      // OpenAI's clients retry a failed request, which would start a second run, so a header tells them not to.
      const headers = {
        "x-belay-run": encodeURIComponent(run.id),
        "x-belay-session": session ?? run.session,
        "x-should-retry": "false",
      };
      const base = { id: run.id, created: Math.floor(Date.now() / 1000), model };
      if (stream) {
        const frames = (signal: AbortSignal): AsyncGenerator<string> =>
          chunks(run, base, options?.include_usage ?? false, signal);
        return sse(service, frames, { headers, failed: (error) => frame({ error }) });
      }
      const ended = await run.outcome().catch((thrown) => service.refusal(thrown));
      if (!("runId" in ended)) return Response.json({ error: ended.error }, { status: ended.status, headers });
      const error = failureOf(ended);
      if (error) return Response.json({ error }, { status: ended.status === "cancelled" ? 409 : 502, headers });
      const message = { role: "assistant", content: outcomeText(ended), refusal: null };
      const choices = [{ index: 0, message, logprobs: null, finish_reason: "stop" }];
      const completion = { object: "chat.completion", choices, usage: usageOf(ended), belay: aboutRun(ended) };
      return Response.json({ ...base, ...completion }, { headers });
    },
  }),
];

async function* chunks(run: Run, base: object, withUsage: boolean, signal: AbortSignal): AsyncGenerator<string> {
  const chunk = (delta: object, more = {}, finish_reason: string | null = null): string =>
    frame({ ...base, object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }], ...more });
  yield chunk({ role: "assistant", content: "" });
  let gap = "";
  let hasText = false;
  for await (const piece of replyOf(run, signal)) {
    if (piece.type === "reasoning") yield chunk({ reasoning_content: piece.text });
    else if (piece.type === "text") {
      yield chunk({ content: gap + piece.text });
      [gap, hasText] = ["", true];
    } else if (piece.type === "step" && hasText) [gap, hasText] = ["\n\n", false];
    else if (piece.type === "retract" && hasText) {
      // The protocol cannot take text back.
      yield chunk({ content: "\n\n[The text above was withdrawn.]" });
      [gap, hasText] = ["\n\n", false];
    } else if (piece.type === "end") {
      const { outcome } = piece;
      const error = failureOf(outcome);
      if (error) return yield frame({ error });
      if (outcome.status === "paused") yield chunk({ content: (hasText ? "\n\n" : gap) + outcomeText(outcome) });
      yield chunk({}, { belay: aboutRun(outcome) }, "stop");
      if (withUsage) yield chunk({}, { choices: [], usage: usageOf(outcome) });
      yield "data: [DONE]\n\n";
    }
  }
}

/**
 * Converts a client's message. A system message is treated as the user's, and a tool message is dropped, since a client
 * may not speak as either.
 */
function clientMessagesOf({ role, content }: z.infer<typeof requestSchema>["messages"][number]): ClientMessage[] {
  if (role === "tool" || role === "function") return [];
  const parts = typeof content === "string" ? [textPart(content)] : (content ?? []).map(partOf);
  return [{ role: role === "assistant" ? role : "user", content: parts }];
}

function partOf(given: z.infer<typeof part>): ContentPart {
  if (given.type === "image_url") return { type: "image", mediaType: "", url: given.image_url.url };
  if (given.type === "file") {
    const { file_data: data, filename: name } = given.file;
    // OpenRouter's clients also put a file's address here.
    return { type: "file", mediaType: "", name, ...(/^https?:/i.test(data) ? { url: data } : { data }) };
  }
  return textPart(given.type === "text" ? given.text : given.refusal);
}

function failureOf(outcome: Outcome<Json>): object | undefined {
  if (outcome.status === "failed") return { ...outcome.error, type: "run_failed" };
  if (outcome.status === "cancelled") return { code: "cancelled", message: outcomeText(outcome), type: "run_failed" };
  return undefined;
}

function usageOf({ usage: { inputTokens, outputTokens } }: Outcome<Json>): object {
  return { prompt_tokens: inputTokens, completion_tokens: outputTokens, total_tokens: inputTokens + outputTokens };
}

function aboutRun({ runId, session, status, interrupts }: Outcome<Json>): object {
  return { runId, session, status, interrupts };
}
