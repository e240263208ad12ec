import { type Answer, type ContentPart, type Interrupt, isBelayError, isRecord, textPart } from "@agent/contracts";
import { identifier, listOf } from "@agent/interface/host";
import * as z from "zod";
import type { Access, Run } from "../access/access.ts";
import { invalid, type Refusal } from "../errors.ts";
import { ignored } from "../http/fields.ts";
import { type Route, route } from "../http/route.ts";
import { frame, sse } from "../http/sse.ts";
import { assertFewAnswers } from "../intake/input-size.ts";
import { most } from "../intake/limits.ts";
import { userField } from "../routes/shapes.ts";
import { contextNotes } from "./ag-ui-context.ts";
import { AgUiEvents } from "./ag-ui-events.ts";
import { answerEach, partlyAnswered } from "./answer-each.ts";
import { type ClientMessage, isNewMessage, roleOf, startChatRun } from "./chat-request.ts";
import { placeMessage } from "./edits.ts";
import { type Ending, replyOf } from "./reply.ts";

const source = z.looseObject({ type: z.string(), value: z.string(), mimeType: z.string().optional() });
const optionalText = z.string().nullish();
/** The fields of a `binary` part, which is how clients before AG-UI 1.0 send any attachment. */
const binary = { mimeType: optionalText, data: optionalText, url: optionalText, filename: optionalText };
const part = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  source: source.optional(),
  metadata: z.unknown().optional(),
  ...binary,
});
const message = z.looseObject({
  id: z.string(),
  role: z.string(),
  content: z.union([z.string(), listOf(z.array(part), most.parts), z.looseObject({})]).nullish(),
});
const resumption = z.object({
  interruptId: z.string(),
  status: z.enum(["resolved", "cancelled"]),
  payload: z.unknown().optional(),
});
/** Every field of AG-UI's `RunAgentInput`, and what Belay does with it. */
export const requestSchema = z.object({
  threadId: identifier.describe("The session."),
  runId: z
    .string()
    .max(1_000, "this must be at most 1000 characters.")
    .describe("Is sent back in the events. Belay's run has an id of its own."),
  messages: listOf(z.array(message), most.messages),
  context: listOf(z.array(z.object({ description: z.string(), value: z.unknown() })), most.parts).nullish(),
  forwardedProps: z.unknown().optional().describe("The run's data."),
  user: userField,
  resume: listOf(z.array(resumption), most.answers).nullish(),

  state: ignored("an agent neither reads nor changes it, so it is sent back as it came."),
  tools: ignored("an agent has tools of its own, and cannot call the client's."),
  parentRunId: ignored("a thread does not branch."),
  protocolVersion: ignored("the server speaks AG-UI 1.0."),
});

type Body = z.infer<typeof requestSchema>;

export const agUiRoutes: Route[] = [
  route({
    method: "POST",
    path: "/v1/agents/:agent/ag-ui",
    summary: "Run an agent, or answer its interrupts, through AG-UI.",
    body: requestSchema,
    responses: { 200: "text/event-stream" },
    async handle({ service, access, param, body }) {
      service.reserveStream(access);
      if (!access.can("chat")) access.need("run");
      const { threadId, runId, messages, forwardedProps: props, state } = body;
      const data = isRecord(props) && Object.keys(props).length === 0 ? undefined : (props ?? undefined);
      const agent = access.agent(param("agent")).name;
      const request = { agent, session: threadId, data, messages: messages.flatMap(clientMessagesOf) };
      const startNext = async (): Promise<Run> => {
        const { joins, ...placing } = await placeMessage(access, request, { type: "unmarked" });
        const preface = contextNotes(body.context ?? [], await access.conversation(threadId));
        return startChatRun(access, { ...request, ...placing, preface });
      };
      const begin = async (): Promise<[run: Run, answered: string[]][]> => {
        const resumed = await resume(access, body, await isNewMessage(access, request));
        if (!resumed) return [[await startNext(), []]];
        const first: [Run, string[]] = [resumed, (body.resume ?? []).map(({ interruptId }) => interruptId)];
        try {
          return (await isNewMessage(access, request)) ? [first, [await startNext(), []]] : [first];
        } catch (error) {
          throw partlyAnswered(resumed, error);
        }
      };
      // The run is stored before the response begins. Any error is thrown later, inside the stream, because AG-UI
      // reports a refusal as an event.
      const begun = begin();
      const stored = await begun.then(
        (runs) => runs.at(-1)?.[0].id,
        (error) => (isBelayError(error) ? error.runId : undefined),
      );
      const headers = stored === undefined ? undefined : { "x-belay-run": encodeURIComponent(stored) };
      // In AG-UI's events, `runId` is the client's own, so only the message names Belay's run.
      const failed = ({ code, message }: Refusal["error"]): string => frame({ type: "RUN_ERROR", code, message });

      async function* frames(signal: AbortSignal): AsyncGenerator<string> {
        yield frame({ type: "RUN_STARTED", threadId, runId });
        const events = new AgUiEvents({ threadId, runId, messages, state });
        let ending: Ending | undefined;
        for (const [run, answered] of await begun) {
          for await (const piece of replyOf(run, signal, answered)) {
            if (piece.type === "end") ending = piece;
            else for (const event of events.of(piece)) yield frame(event);
          }
        }
        if (!ending) return;
        const asks = ending.asks.filter(({ interrupt }) => isForClient(access, interrupt));
        const elsewhere = ending.asks.find((one) => !asks.includes(one));
        const notice = elsewhere
          ? ([{ type: "step" }, { type: "text", text: elsewhere.interrupt.message }] as const)
          : [];
        for (const piece of notice) for (const event of events.of(piece)) yield frame(event);
        for (const event of events.last({ ...ending, asks })) yield frame(event);
      }
      return sse(service, frames, { access, headers, failed });
    },
  }),
];

/**
 * An AG-UI client sends nothing more until it has answered each interrupt that it was given. So a customer is given only
 * those that it can answer, and is told of any other in words.
 */
function isForClient(access: Access, interrupt: Interrupt): boolean {
  return !access.isCustomer || access.mayAnswer(interrupt);
}

/**
 * Applies the request's `resume` entries, if it has any, and gives the run that they answer. They must cover all of
 * that run's open interrupts.
 */
async function resume(access: Access, body: Body, hasNewInput: boolean): Promise<Run | undefined> {
  const { threadId } = body;
  const entries = body.resume ?? [];
  assertFewAnswers(entries.map(({ interruptId }) => interruptId));
  const interrupts: Interrupt[] = [];
  for (const { interruptId } of entries) interrupts.push(await access.interrupt(interruptId, "run"));
  if (!interrupts.every((one) => isForClient(access, one))) access.need("answer");
  const stray = interrupts.find(({ session }) => session !== threadId);
  if (stray) throw invalid(`Interrupt ${stray.id} belongs to another thread.`);
  const runId = interrupts[0]?.rootRunId ?? (await access.latest(threadId, "run"))?.runId;
  const { run, info } = (runId === undefined ? undefined : await access.find(runId, "run")) ?? {};
  const open =
    info?.status === "paused" ? info.interrupts.filter((one) => isForClient(access, one)).map(({ id }) => id) : [];
  const missing = open.filter((id) => !entries.some(({ interruptId }) => interruptId === id));
  if (missing.length > 0 && (entries.length > 0 || hasNewInput))
    throw invalid(`This thread waits for an answer. Give resume an entry for: ${missing.join(", ")}.`);

  const steps = entries.flatMap(({ status, payload }, at) => {
    const interrupt = interrupts[at] as Interrupt;
    // An AG-UI client can go on only by cancelling an interrupt that has expired or that someone else has answered, so
    // that is not an error.
    if (status === "cancelled" && !open.includes(interrupt.id)) return [];
    return { ...interrupt, answer: status === "resolved" ? answerTo(interrupt, payload) : undefined };
  });
  await answerEach(steps, ({ id, kind, rootRunId, answer }) =>
    answer || kind === "approval" ? access.answer(id, answer ?? { type: "deny" }) : access.cancel(rootRunId),
  );
  return entries.length > 0 && run ? access.shown(run) : undefined;
}

function answerTo({ id, kind }: Interrupt, payload: unknown): Answer {
  if (kind === "question") return { type: "reply", value: payload };
  const { approved, editedArgs, reason, happened, output } = isRecord(payload) ? payload : {};
  if (kind === "approval" && typeof approved === "boolean")
    return approved
      ? { type: "approve", input: editedArgs }
      : { type: "deny", reason: typeof reason === "string" ? reason : undefined };
  if (kind === "unknown-outcome" && typeof happened === "boolean")
    return happened ? { type: "happened", output } : { type: "not-happened" };
  throw invalid(
    `The payload for ${id} must have "${kind === "approval" ? "approved" : "happened"}", as true or false.`,
  );
}

function clientMessagesOf({ id, role, content }: z.infer<typeof message>): ClientMessage[] {
  if (!/^(user|assistant|system|developer)$/.test(role)) return [];
  const parts = typeof content === "string" ? [textPart(content)] : Array.isArray(content) ? content.map(partOf) : [];
  return [{ id, role: roleOf(role), content: parts }];
}

function partOf(given: z.infer<typeof part>): ContentPart {
  const { type, text, source, metadata } = given;
  if (!source && type !== "binary") return textPart(text ?? "");
  const mediaType = source?.mimeType ?? given.mimeType ?? "";
  const data = source?.type === "data" ? source.value : given.data;
  const content = typeof data === "string" ? { data } : { url: source?.value ?? given.url ?? "" };
  const named = isRecord(metadata) && typeof metadata.filename !== "object" && metadata.filename;
  const name = String(named || given.filename || "");
  return type === "image" ? { type, mediaType, ...content } : { type: "file", mediaType, name, ...content };
}
