import type { InterruptFilter, RunInfo, RunStatus } from "@agent/contracts";
import type { Invocation } from "../invocation.ts";
import { interruptBlock } from "../render/interrupt.ts";
import { brief, noteMore, table } from "../render/text.ts";
import { printable } from "../terminal.ts";

// The commands that list runs and interrupts.

export type ListFlags = { session?: string; scope?: string; user?: string; max: number; after?: string };

type RunsFlags = ListFlags & { status?: RunStatus; search?: string; since?: string; until?: string };

export async function runs(invocation: Invocation, flags: RunsFlags): Promise<void> {
  const { session, scope, user, status, search: text, since, until, after, max: limit } = flags;
  const runtime = await invocation.openStore();
  const query = { session, scope, user, status, text, since, until, after, limit };
  const found = await (invocation.terminal.json ? runtime.runs(query) : invocation.hosted.briefRuns(query));
  const rows = found.map((run) => [
    run.runId,
    statusText(run),
    run.agent,
    run.session,
    run.createdAt.replace(/\.\d+/, ""),
    brief(run.title, 50),
  ]);
  const header = ["RUN", "STATUS", "AGENT", "SESSION", "STARTED", "INPUT"];
  invocation.terminal.result(found, table([header, ...rows]) || "No runs.");
  noteMore(invocation.terminal, found.length === limit ? found.at(-1)?.runId : undefined);
}

export type InterruptFlags = ListFlags & Omit<InterruptFilter, "text"> & { search?: string };

export async function pending(invocation: Invocation, flags: InterruptFlags): Promise<void> {
  const { session, scope, user, after, max: limit, kind, tool, agent, search: text } = flags;
  const runtime = await invocation.openStore();
  const found = await runtime.interrupts({ session, scope, user, after, limit, kind, tool, agent, text });
  const blocks = found.map(
    (open) =>
      `${open.id}: ${open.kind}, in run ${open.rootRunId} of session ${open.session}\n${interruptBlock(open, invocation)}`,
  );
  invocation.terminal.result(found, printable(blocks.join("\n\n")) || "Nothing is waiting for an answer.");
  noteMore(invocation.terminal, found.length === limit ? found.at(-1)?.id : undefined);
  // A write that a crash cut off gets its interrupt only when its run is resumed, so stalled runs are pointed out too.
  for (const run of await runtime.runs({ session, scope, user, status: "running", limit })) {
    if (run.stalled)
      invocation.terminal.progress(
        `Run ${run.runId} was cut off, and may need an answer once resumed: ${invocation.suggest("resume", run.runId)}`,
      );
  }
}

export function statusText({ status, stalled, cancelling, imported }: RunInfo): string {
  return `${status}${stalled ? " (stalled)" : cancelling ? " (cancelling)" : imported ? " (imported)" : ""}`;
}
