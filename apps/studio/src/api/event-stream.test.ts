import { expect, it } from "vitest";
import { eventsIn } from "./event-stream.ts";

it("reads the same events wherever the bytes are split, and drops one that is cut off", async () => {
  const text = ': beat\n\nid: 1\ndata: {"text":"é😀\u2028"}\n\ndata: {"a":\r\ndata: 2}\r\n\r\ndata: {"cut":1}\n';
  const bytes = new TextEncoder().encode(text);
  for (let at = 0; at <= bytes.length; at++) {
    const events = [];
    for await (const event of eventsIn(ReadableStream.from([bytes.slice(0, at), bytes.slice(at)]))) events.push(event);
    expect(events).toEqual([{ text: "é😀\u2028" }, { a: 2 }]);
  }
});
