import { type Attempt, Connection, type ConnectionOptions } from "./connection.ts";
import { rpcCodes, Undelivered } from "./link.ts";

/** How long a server that already works gets to show that it also speaks the newer revision. */
const upgradeMs = 2000;

/**
 * Connects in a revision of MCP that the server speaks. On failure it rejects with a `BelayError`, and leaves nothing
 * running.
 *
 * Revisions before 2026-07-28 open with `initialize`, and that one with `server/discover`. The SDK's own negotiation
 * sends `server/discover` first, but some older servers exit on it or never answer it. So `initialize` goes first here:
 * an older server starts once and without delay, and a newer one refuses it at once.
 */
export async function negotiate(options: ConnectionOptions, signal: AbortSignal): Promise<Connection> {
  const { startTimeoutMs } = options.settings;
  const older = await Connection.open(options, "legacy", startTimeoutMs, signal);
  if (older.ok) {
    if (!older.connection.missesChanges) return older.connection;
    const newer = await Connection.open(options, "modern", Math.min(upgradeMs, startTimeoutMs), signal);
    if (!newer.ok) return older.connection;
    await older.connection.close();
    return newer.connection;
  }
  if (!mayBeNewer(older)) throw older.error;
  const newer = await Connection.open(options, "modern", startTimeoutMs, signal);
  if (newer.ok) return newer.connection;
  // Unless the server has shown that it is a newer one, the first failure is the one that explains what is wrong.
  const isNewer = !newer.handshake || rpcCodeOf(older) === rpcCodes.unsupportedRevision;
  throw isNewer ? newer.error : older.error;
}

type Failed = Extract<Attempt, { ok: false }>;

/** Whether `initialize` failed as it would on a server that does not know it. */
function mayBeNewer(attempt: Failed): boolean {
  const error = attempt.handshake?.error;
  if (error instanceof Undelivered) return [400, 404, 405].includes(error.refusal.status ?? 0);
  const { unsupportedRevision, invalidRequest, unknownMethod, invalidParams } = rpcCodes;
  return [unsupportedRevision, invalidRequest, unknownMethod, invalidParams].some(
    (code) => code === rpcCodeOf(attempt),
  );
}

function rpcCodeOf({ handshake }: Failed): unknown {
  const error = handshake?.error;
  return error instanceof Undelivered ? error.refusal.rpcCode : Object(error).code;
}
