import { BelayError, type Limits } from "@agent/contracts";
import type { RunHandle } from "@agent/interface";
import { exitCodes } from "../exit-codes.ts";
import { reportRun } from "../follow-run.ts";
import type { Invocation } from "../invocation.ts";
import { nextSteps } from "../render/next-steps.ts";

// The commands that act on a stored run.

export async function resume(
  invocation: Invocation,
  id: string,
  flags: { model?: string; limit?: Limits },
): Promise<number> {
  const { runtime } = await invocation.openWithAgents(flags);
  const after = await lastEventId(await runtime.get(id));
  return reportRun(await runtime.resume(id, { limits: flags.limit }), runtime, invocation, after);
}

export type ResolveFlags = { happened?: boolean; notHappened?: boolean; output?: string; by?: string; model?: string };

export async function resolve(invocation: Invocation, id: string, flags: ResolveFlags): Promise<number> {
  const { happened, notHappened, output, by = process.env.USER || process.env.USERNAME || undefined } = flags;
  if (Boolean(happened) === Boolean(notHappened) || (notHappened && output !== undefined)) {
    throw new BelayError(
      "usage",
      "Say whether the write took effect: give --happened (with any --output) or --not-happened.",
    );
  }
  const { runtime } = await invocation.openWithAgents(flags);
  const run = await runtime.answer(id, happened ? { type: "happened", output, by } : { type: "not-happened", by });
  return reportRun(run, runtime, invocation, await lastEventId(run, "interrupt.opened"));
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

async function lastEventId(run: RunHandle, type?: string): Promise<string | undefined> {
  let id: string | undefined;
  for await (const event of run.events({ follow: false }))
    if (event.id && (type ?? event.type) === event.type) id = event.id;
  return id;
}
