import { BelayError, isBelayError, messageOf } from "@agent/contracts";
import type { Address } from "./address.ts";

const outageCode = /^(08|57P0|53300|25P03|25006|E(CONN|PIPE|TIMEDOUT|HOST|NET|NOTFOUND|AI_AGAIN|NOENT))/;
const outageMessage =
  /^(Connection terminated|timeout exceeded|timeout expired|Query read timeout|Client has encountered)/;

const codeOf = (error: unknown): string => String(Object(error).code ?? "");

/**
 * Whether the server is unreachable, restarting, out of connections or failing over. pg gives some of these errors only
 * a message.
 */
export function isOutage(error: unknown): boolean {
  if (isBelayError(error)) return false;
  return outageCode.test(codeOf(error)) || outageMessage.test(messageOf(error));
}

/** Whether the server rolled back a statement because of a deadlock or a serialization failure. */
export function isConflict(error: unknown): boolean {
  return /^40(001|P01)$/.test(codeOf(error));
}

/**
 * Turns pg's error into one that says what to do. The result has no `cause`, since pg's errors can hold the client, and
 * so the password.
 */
export function toStoreError(error: unknown, { name }: Address): BelayError {
  if (isBelayError(error)) return error;
  const code = codeOf(error);
  const refusal = (ours: string, what: string, advice: string): BelayError =>
    new BelayError(ours, `${what} ${name} (${messageOf(error) || code}). ${advice}`);
  if (Object(error).syscall === "open")
    return refusal("invalid_store", "Cannot use", "Check the files that sslrootcert, sslcert and sslkey name.");
  if (/does not support SSL/.test(messageOf(error)))
    return refusal("invalid_store", "Cannot use", "Turn on TLS there, or write sslmode=disable.");
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    const advice =
      "Name the host as its certificate does, and its authority with sslrootcert=<file>. sslmode=no-verify encrypts without this check.";
    return refusal("invalid_store", "Cannot trust", advice);
  }
  if (isOutage(error))
    return refusal("store_unreachable", "Cannot reach", "Check that PostgreSQL is running there, then try again.");
  if (code.startsWith("28") || /^SASL/.test(messageOf(error)))
    return refusal("invalid_store", "Cannot log in to", "Check the user and the password.");
  if (code === "3D000") return refusal("invalid_store", "Cannot open", "Create that database, or name another.");
  if (code === "42501")
    return refusal("invalid_store", "Cannot use", "Make this user the database's owner, or grant it CREATE there.");
  if (code === "53100")
    return refusal("store_full", "Cannot write to", "What was stored is safe. Free some space there, then try again.");
  return refusal("invalid_store", "Cannot use", "Check the URL, and the server's log.");
}
