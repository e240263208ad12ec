import type { RunEvent } from "@agent/contracts";
import { EventSourceParserStream } from "eventsource-parser/stream";

/** The events in a stream of server-sent events. An event that the end of the stream cuts off is dropped. */
export async function* eventsIn<Event = RunEvent>(
  body: ReadableStream<Uint8Array<ArrayBuffer>>,
): AsyncGenerator<Event> {
  // A reader, because Safari cannot iterate over a stream.
  const reader = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read())
    yield JSON.parse(next.value.data) as Event;
}
