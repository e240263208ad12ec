import type { RunEvent } from "@agent/contracts";

/** The events of a server-sent stream, however its bytes are split. One that the end cuts off is dropped. */
export async function* eventsIn(body: ReadableStream<Uint8Array>): AsyncGenerator<RunEvent> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let unfinished = "";
  let data: string[] = [];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = decoder.decode(chunk.value, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) data.push(line.slice("data:".length));
      if (line.trim() !== "" || data.length === 0) continue;
      yield JSON.parse(data.join("\n")) as RunEvent;
      data = [];
    }
  }
}
