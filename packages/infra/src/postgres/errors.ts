import { BelayError, isBelayError, messageOf } from "@agent/contracts";
import type { Target } from "./connection/target.ts";

const outageCode = /^(08|57P0|53300|25P03|25006|E(CONN|PIPE|TIMEDOUT|HOST|NET|NOTFOUND|AI_AGAIN|NOENT))/;
const outageMessage =
  /^(Connection terminated|timeout exceeded|timeout expired|Query read timeout|Client has encountered)/;

/** PgBouncer gives every error the code of a broken connection. These are refusals, which waiting does not mend. */
const poolerRefusal =
  /unsupported (startup|options)|no such (database|user)|authentication failed|does not exist|SSL required|login rejected|not allowed|"trust" auth/i;

const codeOf = (error: unknown): string => String(Object(error).code ?? "");

/**
 * Whether the server is unreachable, restarting, out of connections or failing over. pg gives some of these errors only
 * a message.
 */
export function isOutage(error: unknown): boolean {
  if (isBelayError(error) || poolerRefusal.test(messageOf(error))) return false;
  return outageCode.test(codeOf(error)) || outageMessage.test(messageOf(error));
}

export function lacksTls(error: unknown): boolean {
  return /does not support SSL/.test(messageOf(error));
}

export function isWrongPassword(error: unknown): boolean {
  return codeOf(error) === "28P01" || /^SASL|password authentication failed/.test(messageOf(error));
}

/** Whether the server rolled back a statement because of a deadlock or a serialization failure. */
export function isConflict(error: unknown): boolean {
  return /^40(001|P01)$/.test(codeOf(error));
}

/**
 * Turns pg's error into one that says what to do. The result has no `cause`, since pg's errors can hold the client, and
 * so the password.
 */
export function toStoreError(error: unknown, { name }: Target): BelayError {
  if (isBelayError(error)) return error;
  const code = codeOf(error);
  const refusal = (ours: string, what: string, advice: string): BelayError =>
    new BelayError(ours, `${what} ${name} (${messageOf(error) || code}). ${advice}`);
  const says = (pattern: RegExp): boolean => pattern.test(messageOf(error));
  if (lacksTls(error)) return refusal("invalid_store", "Cannot use", "Turn on TLS there, or write sslmode=disable.");
  if (says(/SSL required|no encryption/))
    return refusal(
      "invalid_store",
      "Cannot log in to",
      "Write sslmode=verify-full, or check the server's pg_hba.conf.",
    );
  if (says(/client certificate|certificate authentication|alert (unknown ca|certificate|bad cert)/))
    return refusal("invalid_store", "Cannot log in to", "Check the certificate that sslcert and sslkey name.");
  if (/CERT|CRL|UNABLE_TO_VERIFY/.test(code)) {
    const advice = "Name the host as its certificate does, and its authority with sslrootcert=<file>.";
    return refusal("invalid_store", "Cannot trust", advice);
  }
  if (says(/unsupported (startup|options)/)) {
    const advice = "This pooler does not pass on options or PGOPTIONS. Make those settings with ALTER ROLE ... SET.";
    return refusal("invalid_store", "Cannot use", advice);
  }
  if (says(/Query read timeout|no more connections|query_wait_timeout/)) {
    const advice = "Check that PostgreSQL is running there, and that any pooler has connections to spare.";
    return refusal("store_unreachable", "Cannot reach", advice);
  }
  if (isOutage(error))
    return refusal("store_unreachable", "Cannot reach", "Check that PostgreSQL is running there, then try again.");
  if (code.startsWith("28") || isWrongPassword(error) || says(/no such user|authentication failed/))
    return refusal("invalid_store", "Cannot log in to", "Check the user and the password.");
  if (code === "3D000" || says(/no such database|database ".*" does not exist/))
    return refusal("invalid_store", "Cannot open", "Create that database, or name another.");
  if (code === "42501")
    return refusal("invalid_store", "Cannot use", "Make this user the database's owner, or grant it CREATE there.");
  if (code === "53100")
    return refusal("store_full", "Cannot write to", "What was stored is safe. Free some space there, then try again.");
  return refusal("invalid_store", "Cannot use", "Check the URL, and the server's log.");
}
