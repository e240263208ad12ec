import type { Transport } from "@modelcontextprotocol/client";

/** A transport, and what only it can know about its server. */
export type Link = {
  transport: Transport;
  /** False once nothing more should be sent. Replies may still arrive. */
  isUsable(): boolean;
  /** Ends the process or the session. Never rejects, and may be called again. */
  end(): Promise<void>;
  /** After `end`: how the server ended, if it did so by itself, and what it last wrote. */
  lastWords(): { exit?: string; stderr?: string };
};

type Refusal = { status?: number; lasting?: boolean; retryAfterMs?: number };

/** The server certainly did not act on a message: it never left, or was turned away. `lasting`: a retry cannot help. */
export class Undelivered extends Error {
  readonly refusal: Refusal;

  constructor(message: string, refusal: Refusal = {}) {
    super(message);
    this.refusal = refusal;
  }
}
