import type { Transport } from "@modelcontextprotocol/client";

/** An MCP transport, stdio or HTTP, with the means to tell whether its server is alive and to shut it down. */
export type Link = {
  transport: Transport;
  /** False once nothing more should be sent. Replies may still arrive. */
  isUsable(): boolean;
  /** Ends the process or the session. Never rejects, and may be called again. */
  end(): Promise<void>;
  /** After `end`: how the server's process exited, if it did so by itself, and the end of its standard error. */
  exitReport(): { exit?: string; stderr?: string };
};

/** The JSON-RPC error codes that are told apart here. The SDK has them too, but is loaded only when it is needed. */
export const rpcCodes = {
  invalidRequest: -32600,
  unknownMethod: -32601,
  invalidParams: -32602,
  missingCapability: -32021,
  unsupportedRevision: -32022,
} as const;

/** Why a message was turned away. `permanent` means that a retry cannot help. */
type Refusal = { status?: number; rpcCode?: unknown; permanent?: boolean; retryAfterMs?: number };

/** The server certainly did not act on a message, because the message was never sent or was turned away. */
export class Undelivered extends Error {
  readonly refusal: Refusal;

  constructor(message: string, refusal: Refusal = {}) {
    super(message);
    this.refusal = refusal;
  }
}
