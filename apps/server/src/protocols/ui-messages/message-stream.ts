import { check } from "@agent/interface/host";
import type { Access, Run } from "../../access/access.ts";
import { withheldNotice } from "../../access/withheld.ts";
import { eventsOf, frame, sse } from "../../http/sse.ts";
import { whole } from "../../routes/shapes.ts";
import type { Service } from "../../service.ts";
import { pauseBefore } from "../reply.ts";
import { type Chunk, ChunkWriter } from "./chunks.ts";

/**
 * A run to stream, the interrupts that the request has answered, and the client's major version. `joins` means that an
 * earlier request started the run.
 */
type Streaming = { run: Run; answered?: string[]; joins?: boolean; sdk: number };

/**
 * The client's major version. A client does not state it unless it is told to, and throws on any chunk or field that it
 * does not know. So without the header, nothing is sent that needs version 7.
 */
export function sdkOf(headers: Headers): number {
  return check(whole, headers.get("x-belay-ai-sdk") ?? "6", "X-Belay-AI-SDK", "invalid_input");
}

/** The response that streams a run as one UI message. */
export function streamed(service: Service, access: Access, streaming: Streaming): Response {
  const writer = new ChunkWriter(streaming.run.id, { sdk: streaming.sdk, isCustomer: access.isCustomer });
  async function* frames(signal: AbortSignal): AsyncGenerator<string> {
    for await (const chunk of chunks(streaming, writer, signal)) yield frame(chunk);
    yield "data: [DONE]\n\n";
  }
  return messageStream(service, access, streaming.run.id, frames);
}

export function messageStream(
  service: Service,
  access: Access,
  runId: string,
  frames: Parameters<typeof sse>[1],
): Response {
  const headers = { "x-vercel-ai-ui-message-stream": "v1", "x-belay-run": encodeURIComponent(runId) };
  return sse(service, frames, {
    access,
    headers,
    failed: ({ message: errorText }) => frame({ type: "error", errorText }),
  });
}

async function* chunks(
  { run, answered = [], joins }: Streaming,
  writer: ChunkWriter,
  signal: AbortSignal,
): AsyncGenerator<Chunk> {
  yield writer.start();
  // The client already has the message up to the pause in which it was asked.
  const from = answered.length > 0 ? await pauseBefore(run, answered) : 0;
  for await (const event of eventsOf(run, undefined, signal)) {
    const written = [...writer.onEvent(event)];
    if (Number(event.id) === from) written.push(...writer.passPause());
    if (event.id === undefined || Number(event.id) > from) yield* written;
  }
  if (signal.aborted) return;
  const outcome = await run.outcome();
  const notice = withheldNotice(outcome);
  if (notice) yield* [...writer.onPiece({ type: "step" }), ...writer.onPiece({ type: "text", text: notice })];
  yield* writer.end(outcome, joins);
}
