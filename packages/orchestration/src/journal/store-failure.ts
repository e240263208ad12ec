import { BelayError, isBelayError, messageOf } from "@agent/contracts";

/** A store reports a read-only disk, or a commit that its database rejected, as `invalid_store`. Both can be mended. */
const outageCodes = new Set([
  "store_full",
  "store_busy",
  "store_unreachable",
  "store_failed",
  "invalid_store",
  "commit_unknown",
]);

/** Whether this is a failure of the store that may pass, so that the same call is worth making again. */
export function isOutage(error: unknown): error is BelayError {
  return isBelayError(error) && (outageCodes.has(error.code) || error.class === "transient");
}

/** What a store has thrown, as a `BelayError`. A user's own store can throw anything. */
export function storeFailure(cause: unknown): BelayError {
  if (isBelayError(cause)) return cause;
  return new BelayError("store_failed", `The store failed (${messageOf(cause)}). Check it, then try again.`, { cause });
}

export function throwStoreFailure(cause: unknown): never {
  throw storeFailure(cause);
}

/** The error for an append that failed, and that may have been stored all the same. */
export function commitUnknown(failure: BelayError): BelayError {
  const message = `The store failed during a commit, and cannot say whether it was stored. ${failure.message}`;
  return new BelayError("commit_unknown", message, { cause: failure });
}

export function isCommitUnknown(error: unknown): error is BelayError & { cause: BelayError } {
  return isBelayError(error) && error.code === "commit_unknown";
}
