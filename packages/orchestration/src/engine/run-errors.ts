import { BelayError, isBelayError, messageOf } from "@agent/contracts";
import { isCommitUnknown } from "../journal/store-failure.ts";

// A caller who is given a bare error may start the same work again. So an error about a stored run names that run.

type RunAddress = { runId: string; session: string };

/** These say that the run is no longer stored. */
const goneCodes = new Set(["unknown_run", "unknown_session"]);

/** The error for a caller who asked about a stored run. It is a copy, since one failure can reach several runs. */
export function aboutStoredRun(error: unknown, run: RunAddress): BelayError {
  const known = isBelayError(error) ? error : new BelayError("unexpected", messageOf(error), { cause: error });
  if (goneCodes.has(known.code) || known.runId === run.runId) return known;
  const isNamed = known.message.split(/[\s"]/).some((word) => word.replace(/[.,:]$/, "") === run.runId);
  return copyFor(run, known, isNamed ? "" : `Run ${run.runId} is stored: see belay show ${run.runId}`);
}

/** The error for a caller whose new run could not be queued. It names the run only if that may be stored. */
export function aboutNewRun(error: unknown, run: RunAddress): unknown {
  if (!isCommitUnknown(error)) return error;
  return copyFor(run, error, `Run ${run.runId} may have started. Look for it before you start another.`);
}

function copyFor(run: RunAddress, error: BelayError, addition: string): BelayError {
  const { runId, session } = run;
  const options = { class: error.class, retryAfterMs: error.retryAfterMs, cause: error.cause, runId, session };
  return new BelayError(
    error.code,
    addition ? `${error.message.replace(/\.$/, "")}. ${addition}` : error.message,
    options,
  );
}
