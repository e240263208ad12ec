import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, it } from "vitest";
import { linesWithinLimits } from "./mcp-lines.ts";

it("answers a line that is past a limit under its own id, and goes on with the next", async () => {
  const line = (message) => `${JSON.stringify(message)}\n`;
  const ping = line({ jsonrpc: "2.0", id: 9, method: "ping" });
  const bytes = Buffer.from(
    line({ id: 1, params: { id: 7, input: "x".repeat(10_100_000) } }) +
      ping +
      line({ params: { id: 7, rows: Array(300_000).fill({}) }, id: "two", jsonrpc: "2.0" }) +
      line(Array(101).fill({ id: 3 })) +
      ping,
  );
  const chunks = Array.from({ length: Math.ceil(bytes.length / 65_000) }, (_, at) =>
    bytes.subarray(at * 65_000, (at + 1) * 65_000),
  );
  const replies = [];
  const passed = await text(Readable.from(chunks).pipe(linesWithinLimits((reply) => replies.push(JSON.parse(reply)))));
  expect(passed).toBe(ping + ping);
  expect(replies.map(({ id, error }) => [id, error.message])).toEqual([
    [1, expect.stringContaining("10 MB")],
    ["two", expect.stringContaining("objects and lists")],
    [null, expect.stringContaining("batch")],
  ]);
});
