import { BelayError, type Json, type Outcome, type RunInfo } from "@agent/contracts";
import type { RunHandle } from "@agent/interface";
import { filtered } from "./chat-view.ts";

const notice = "This key may not see what the run holds. It needs the permission read.";

/**
 * A handle for a caller who may act on a run but not read it. It tells how the run stands, and nothing that was said
 * or done in it. The session's id is left out too, since a new run in that session could ask the model for the rest.
 */
export function withoutContent(
  run: RunHandle<Json>,
  { showsInterrupts }: { showsInterrupts: boolean },
): RunHandle<Json> {
  const facts = (all: Outcome<Json> | RunInfo): object => ({
    runId: all.runId,
    session: "",
    status: all.status,
    usage: all.usage,
    interrupts: showsInterrupts ? all.interrupts : [],
    actions: [],
    ...(all.status === "failed" && { error: { code: all.error.code, message: notice } }),
    withheld: true,
  });
  const refuse = (): Promise<never> => Promise.reject(new BelayError("forbidden", notice));
  return {
    id: run.id,
    session: "",
    async info() {
      const info = await run.info();
      const { agent, scope, traceId, createdAt, updatedAt, stalled, imported, consolidates } = info;
      const marks = { stalled, imported, consolidates };
      return { ...facts(info), agent, scope, traceId, title: "", createdAt, updatedAt, ...marks } as RunInfo;
    },
    outcome: async () => facts(await run.outcome()) as Outcome<Json>,
    events: (options) => filtered(run.events(options), () => undefined),
    explain: refuse,
    request: refuse,
  };
}

/** What to say in place of the answer, if this outcome is from `withoutContent`. */
export function withheldNotice(outcome: Outcome<Json>): string | undefined {
  return "withheld" in outcome ? `Run ${outcome.runId} is ${outcome.status}. ${notice}` : undefined;
}
