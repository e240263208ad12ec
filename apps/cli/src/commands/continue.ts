import type { Limits } from "@agent/contracts";
import type { RunHandle } from "@agent/interface";
import { exitCodes } from "../exit-codes.ts";
import { reportRun, storedEvents } from "../follow-run.ts";
import { type Invocation, modelFromHere } from "../invocation.ts";
import { nextSteps } from "../render/next-steps.ts";

// The commands that act on a stored run.

export async function resume(
  invocation: Invocation,
  id: string,
  flags: { model?: string; limit?: Limits },
): Promise<number> {
  const { runtime } = await invocation.openWithAgents(flags);
  const run = await runtime.get(id);
  await warnIfModelIsKept(invocation, run, flags.model);
  const after = (await storedEvents(run)).at(-1)?.id;
  return reportRun(await runtime.resume(id, { limits: flags.limit }), invocation, { after });
}

/** A fork that was given a model keeps it, so `--model` with another has no effect on it. */
export async function warnIfModelIsKept(
  invocation: Invocation,
  run: RunHandle,
  asked: string | undefined,
): Promise<void> {
  if (asked === undefined) return;
  const kept = (await run.explain()).forkedFrom?.model;
  if (kept !== undefined && kept !== modelFromHere(asked))
    invocation.terminal.progress(`This fork keeps its own model, ${kept}. To try ${asked}, fork it again.`);
}

export async function cancel(invocation: Invocation, id: string): Promise<number> {
  const runtime = await invocation.openStore();
  const run = await runtime.cancel(id);
  const { cancelling, actions } = await run.info();
  if (cancelling && actions.some(({ status }) => status === "pending"))
    invocation.terminal.progress("Cancelling. A write that has started is let finish first.");
  const outcome = await run.outcome();
  const isCancelled = outcome.status === "cancelled";
  invocation.terminal.result(outcome, isCancelled ? `Run ${id} is cancelled.` : "");
  if (!isCancelled)
    invocation.terminal.progress(`Run ${id} had already ended (${outcome.status}), so nothing was cancelled.`);
  else for (const line of nextSteps(await run.info(), invocation)) invocation.terminal.progress(line);
  return isCancelled ? exitCodes.done : exitCodes.failed;
}
