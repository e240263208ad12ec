import { isBelayError, type RunInfo } from "@agent/contracts";
import type { Run } from "../access/access.ts";
import { refusalOf } from "../errors.ts";
import type { Service } from "../service.ts";

// Once a request has stored something, its answer names the run whatever fails afterwards. An error in its place would
// make the client ask again, and start a second run.

type Report = RunInfo | Pick<RunInfo, "runId" | "session" | "status">;

/** How the run stands. If the store cannot be read, it is only what is known without it. */
export function acceptedReport(service: Service, run: Run): Promise<Report> {
  return run.info().catch((error) => {
    logUnlessGone(service, error);
    return { runId: run.id, session: run.session, status: "queued" };
  });
}

/** The response for a run: 202 at once, or with `wait`, 200 once the run has an outcome. */
export async function reported(service: Service, run: Run, { wait }: { wait?: boolean }): Promise<Response> {
  const accepted = await acceptedReport(service, run);
  const outcome = wait ? await run.outcome().catch((error) => logUnlessGone(service, error)) : undefined;
  // A paused run may have been answered since, so its outcome goes over what is read now.
  const { status, ...rest } = outcome ? await run.info().catch(() => accepted) : accepted;
  return Response.json({ status, ...rest, ...outcome }, { status: outcome ? 200 : 202 });
}

/** Throws the error if it says that there is no run to wait for: it was deleted, or is an imported one. */
function logUnlessGone(service: Service, error: unknown): undefined {
  if (isBelayError(error) && /^(unknown_run|unknown_session|read_only)$/.test(error.code)) throw error;
  refusalOf(error, service.hosted);
  return undefined;
}
