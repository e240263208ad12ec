import { BelayError, isRecord } from "@agent/contracts";
import { valuesIn } from "../intake/json-size.ts";
import { written } from "../intake/limits.ts";

const mostInBatch = 100;
const mostValues = 2_000;
const longestName = 200;

/**
 * Refuses an MCP message that the SDK would be slow to validate, or would quote at length. A tool takes only text, so
 * no message needs many values.
 */
export function assertMcpSize(body: unknown): void {
  const messages = Array.isArray(body) ? body : [body];
  if (messages.length > mostInBatch) throw tooLarge(`A batch may have at most ${mostInBatch} messages.`);
  if (valuesIn(body) > mostValues) throw tooLarge(`An MCP message may have at most ${written(mostValues)} values.`);
  for (const message of messages.filter(isRecord)) {
    const { name, _meta } = isRecord(message.params) ? message.params : {};
    const names = [message.id, message.method, name, isRecord(_meta) && _meta.progressToken];
    if (names.some((one) => typeof one === "string" && one.length > longestName))
      throw tooLarge(`An id, a method, a tool's name or a progress token may have at most ${longestName} characters.`);
  }
}

function tooLarge(limit: string): BelayError {
  return new BelayError("too_large", `${limit} Send less.`);
}
