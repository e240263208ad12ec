import { type Effect, isBelayError, messageOf, ToolError } from "@agent/contracts";
import { Undelivered } from "./link.ts";

// The errors of a failed MCP call. A ToolError promises that nothing was changed, so wherever that is not certain,
// these functions return a plain Error.

/** No connection could be made, so the call was not sent. */
export function connectFailure(error: unknown): ToolError {
  const code = isBelayError(error) ? error.code : "mcp_unavailable";
  return new ToolError(messageOf(error), { code, class: code === "mcp_unauthorized" ? "fatal" : "transient" });
}

/** The server says that the call failed. The protocol does not say how far it got. */
export function serverFailure(effect: Effect, text: string): Error {
  return effect === "read" ? new ToolError(text) : new Error(text);
}

/** The call brought no result. `detail` is the error's message without credentials. */
export function callFailure(server: string, effect: Effect, error: unknown, detail: string): Error {
  const subject = `MCP server "${server}"`;
  if (error instanceof Undelivered) {
    const { status, permanent, retryAfterMs } = error.refusal;
    const message = `${subject} did not take the call: ${detail}.`;
    if (status === 401) {
      return new ToolError(`${message} Check the credentials in its headers.`, {
        code: "mcp_unauthorized",
        class: "fatal",
      });
    }
    if (permanent) return new ToolError(message, { code: "mcp_refused" });
    return new ToolError(message, { code: "mcp_unavailable", class: "transient", retryAfterMs });
  }
  // A numeric code means a JSON-RPC error from the server. Even "invalid params" does not prove that nothing ran,
  // because servers also send it when their tool's output is invalid.
  if (typeof Object(error).code === "number")
    return serverFailure(effect, `${subject} answered with an error: ${detail}`);
  const message = `${subject} gave no result: ${detail}.`;
  if (effect === "read") return new ToolError(message, { code: "mcp_unavailable", class: "transient" });
  return new Error(effect === "write" ? message : `${message} The call may have taken effect, and is safe to repeat.`);
}
