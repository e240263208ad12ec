import { type Answer, type ContentPart, isBelayError, textPart } from "@agent/contracts";
import { identifier, listOf } from "@agent/interface/host";
import * as z from "zod";
import type { Access, Run } from "../access/access.ts";
import { invalid } from "../errors.ts";
import { type Route, route } from "../http/route.ts";
import { frame } from "../http/sse.ts";
import { assertFewAnswers } from "../intake/input-size.ts";
import { most } from "../intake/limits.ts";
import type { Service } from "../service.ts";
import { answerEach } from "./answer-each.ts";
import { type ChatRequest, type ClientMessage, lastMessageOf, roleOf, startChatRun } from "./chat-request.ts";
import { type Intent, placeMessage } from "./edits.ts";
import { stopRoute, watchForStop } from "./stop.ts";
import { chatHistoryRoutes } from "./ui-messages/history-routes.ts";
import { messageStream, sdkOf, streamed } from "./ui-messages/message-stream.ts";

const part = z.object({
  type: z.string(),
  text: z.string().optional(),
  url: z.string().optional(),
  mediaType: z.string().optional(),
  filename: z.string().optional(),
  state: z.string().optional(),
  toolCallId: z.string().optional(),
  output: z.unknown().optional(),
  data: z.unknown().optional(),
  approval: z.object({ id: z.string(), approved: z.boolean().optional(), reason: z.string().optional() }).optional(),
});
const openQuestion = z.object({
  id: z.string(),
  kind: z.literal("question"),
  toolCallId: z.string(),
  closed: z.undefined().optional(),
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

/** The AI SDK's UI message stream, for `useChat`. */
export const aiSdkRoutes: Route[] = [
  route({
    method: "POST",
    path: "/v1/agents/:agent/chat",
    summary: "Run an agent, or answer its approvals and questions, through the AI SDK's UI message stream.",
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
        const isEdit = subject !== undefined && subject.id === messageId;
        const type = trigger === "regenerate-message" ? "regenerate" : isEdit ? "edit" : "send";
        const intent = {
          type,
          answer: messageId ?? undefined,
          key: headers.get("idempotency-key") || undefined,
        } as const;
        const started = await startUnlessStopped(service, access, request, intent);
        return started ? streamed(service, access, { ...started, sdk }) : stoppedStream(service, access);
      }
      const answers = answersIn(subject);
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
  stopRoute,
  ...chatHistoryRoutes,
];

/** Starts the last message's run, in place of the turns that it replaces. Undefined if it was stopped before that. */
async function startUnlessStopped(
  service: Service,
  access: Access,
  request: ChatRequest & { session: string },
  intent: Intent,
): Promise<{ run: Run; joins: boolean } | undefined> {
  if (!access.can("chat")) access.need("run");
  access.agent(request.agent);
  const isStopped = await watchForStop(service, access, request.session, lastMessageOf(request)?.id);
  const { joins, ...placing } = await placeMessage(access, request, intent);
  if (!joins && (await isStopped())) return undefined;
  const run = await startChatRun(access, { ...request, ...placing });
  // The run is stored, so the response must name it. If the store has failed since, its stream says so.
  if (await isStopped().catch(() => false)) await access.cancel(run.id);
  return { run, joins };
}

function stoppedStream(service: Service, access: Access): Response {
  return messageStream(service, access, "", async function* () {
    yield `${frame({ type: "abort" })}data: [DONE]\n\n`;
  });
}

/** The approvals that have a response, and the open questions whose calls `addToolOutput` has given an output. */
function answersIn({ parts }: z.infer<typeof message>): { id: string; answer: Answer }[] {
  const outputs = new Map(
    parts.flatMap((one) => (one.state === "output-available" ? [[one.toolCallId, one.output]] : [])),
  );
  return parts.flatMap(({ type, state, approval, data }): { id: string; answer: Answer }[] => {
    const question = type === "data-interrupt" ? openQuestion.safeParse(data).data : undefined;
    if (question && outputs.has(question.toolCallId))
      return [{ id: question.id, answer: { type: "reply", value: outputs.get(question.toolCallId) ?? null } }];
    if (state !== "approval-responded" || approval?.approved === undefined) return [];
    return [
      { id: approval.id, answer: approval.approved ? { type: "approve" } : { type: "deny", reason: approval.reason } },
    ];
  });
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
      "The messages must end with one from the user, with an approval's response, or with the reply to a question. The client's tools are not used.",
    );
  return run;
}

function clientMessagesOf({ id, role, parts }: z.infer<typeof message>): ClientMessage {
  const content = parts.flatMap(({ type, text, url = "", mediaType = "", filename }): ContentPart[] => {
    if (type === "text") return [textPart(text ?? "")];
    return type === "file" && role === "user" ? [{ type, mediaType, url, name: filename }] : [];
  });
  return { id, role: roleOf(role), content };
}
