import type { Limits } from "@agent/contracts";
import { exitCodes } from "../exit-codes.ts";
import { reportRun, storedEvents } from "../follow-run.ts";
import type { Invocation } from "../invocation.ts";
import { nextSteps } from "../render/next-steps.ts";

// The commands that act on a stored run.

export async function resume(
  invocation: Invocation,
  id: string,
  flags: { model?: string; limit?: Limits },
): Promise<number> {
  const { runtime } = await invocation.openWithAgents(flags);
  const after = (await storedEvents(await runtime.get(id))).at(-1)?.id;
  return reportRun(await runtime.resume(id, { limits: flags.limit }), invocation, { after });
}

export async function cancel(invocation: Invocation, id: string): Promise<number> {
  const runtime = await invocation.openStore();
  const run = await runtime.cancel(id);
  const outcome = await run.outcome();
  const isCancelled = outcome.status === "cancelled";
  invocation.terminal.result(outcome, isCancelled ? `Run ${id} is cancelled.` : "");
  if (!isCancelled)
    invocation.terminal.progress(`Run ${id} had already ended (${outcome.status}), so nothing was cancelled.`);
  else for (const line of nextSteps(await run.info(), invocation)) invocation.terminal.progress(line);
  return isCancelled ? exitCodes.done : exitCodes.failed;
}
