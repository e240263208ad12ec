import { BelayError } from "@agent/contracts";
import { type Access, type Run, type StartRequest, undefinedOn } from "./access.ts";
import { runIdFor } from "./run-id.ts";

/** The id of the one run that a key may start. Each caller, user, scope and named session has keys of its own. */
export function runIdForKey(
  { caller, user }: Access,
  key: string,
  { scope = caller.scope, session }: StartRequest,
): string {
  return runIdFor(["idempotency-key", caller.name, scope, session, key, ...(user ? [user.id] : [])]);
}

/** The id of the one fork of this run that a key may start. */
export function forkIdForKey({ caller }: Access, key: string, source: string): string {
  return runIdFor(["fork", caller.name, caller.scope, source, key]);
}

/**
 * Starts the key's run, or gives it if the same request has already started it. Throws `conflict` if another request
 * has. A request that can take several forms gives them all, and a new run takes the first.
 */
export async function startOnce(
  access: Access,
  key: string,
  ...forms: [StartRequest, ...StartRequest[]]
): Promise<Run> {
  const runId = runIdForKey(access, key, forms[0]);
  access.claim(runId);
  for (const form of forms) {
    const run = await access.start({ ...form, runId }).catch(undefinedOn("conflict"));
    if (run) return run;
  }
  throw new BelayError(
    "conflict",
    `This Idempotency-Key has already started run ${runId}, with a different request. Nothing was started. See GET /v1/runs/${runId} for what ran, or use a new key for a new call.`,
    { runId },
  );
}
