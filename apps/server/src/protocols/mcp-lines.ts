import { Transform } from "node:stream";
import { messageOf, parseJson } from "@agent/contracts";
import { bodyTooLarge, measureJson } from "../intake/json-size.ts";
import { most } from "../intake/limits.ts";
import { assertMcpSize } from "./mcp-size.ts";

const newline = 0x0a;
/** How much of each end of a refused line is searched for its id. */
const endBytes = 512;
const invalidRequest = -32_600;

/**
 * Passes on the lines of MCP's stdio transport that are within the limits of a request's body. For any other it gives
 * `reply` an error, and goes on with the next line.
 */
export function linesWithinLimits(reply: (line: string) => void): Transform {
  let [pieces, size]: [Buffer[], number] = [[], 0];
  const add = (piece: Buffer): void => {
    size += piece.length;
    pieces.push(piece);
    // Of a line that is too long, only the ends are kept.
    if (size > most.bodyBytes) pieces = endsOf(Buffer.concat(pieces));
  };
  const endLine = (): Buffer | undefined => {
    const [line, isTooLong] = [Buffer.concat(pieces), size > most.bodyBytes];
    [pieces, size] = [[], 0];
    try {
      if (isTooLong) throw bodyTooLarge();
      measureJson(line);
      assertMcpSize(parseJson(line.toString()));
      return line;
    } catch (thrown) {
      const error = { code: invalidRequest, message: messageOf(thrown) };
      reply(`${JSON.stringify({ jsonrpc: "2.0", id: idIn(line), error })}\n`);
      return undefined;
    }
  };
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      let start = 0;
      for (let end = chunk.indexOf(newline); end !== -1; end = chunk.indexOf(newline, start)) {
        add(chunk.subarray(start, end + 1));
        start = end + 1;
        const line = endLine();
        if (line) this.push(line);
      }
      add(chunk.subarray(start));
      done();
    },
  });
}

function endsOf(line: Buffer): [Buffer, Buffer] {
  return [Buffer.from(line.subarray(0, endBytes)), Buffer.from(line.subarray(-endBytes))];
}

/** The id of a request that cannot be parsed. Clients write it before the parameters or after them. */
function idIn(line: Buffer): unknown {
  const [head, tail] = endsOf(line).map(String) as [string, string];
  const id = String.raw`"id"\s*:\s*(-?\d{1,15}|"[^"\\]{0,200}")`;
  const found = new RegExp(`^\\s*\\{[^{[]*?${id}`).exec(head) ?? new RegExp(`${id}[^}\\]]*\\}\\s*$`).exec(tail);
  return parseJson(found?.[1] ?? "") ?? null;
}
