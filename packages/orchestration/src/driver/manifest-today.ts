import { isBelayError, messageOf, type RunError } from "@agent/contracts";
import type { AgentPlan, Lineup, Manifest } from "../journal/manifest.ts";
import type { Run, SessionState } from "../machine/state.ts";
import { showsPending } from "../machine/turns.ts";
import type { DriverContext } from "./context.ts";

/** The manifest that today's code gives a run, or why the agent's own functions give none. `chosen` is kept if given. */
export function manifestToday(
  context: Pick<DriverContext, "manifestOf">,
  agent: AgentPlan,
  { state, session, run }: { state: SessionState; session: string; run: Run },
  chosen?: Lineup,
): Manifest | RunError {
  const { scope, hasArtifacts: readsArtifacts } = state;
  const { id: runId, data, goal: input, route } = run;
  let lineup = chosen ?? (run.consolidation && agent.summarizer ? { models: [agent.summarizer] } : agent.lineup);
  try {
    if (typeof lineup === "function")
      lineup = lineup({ runId, session, scope, data: structuredClone(data), input }, route);
  } catch (cause) {
    const message = `Agent "${agent.name}" could not choose its model: ${messageOf(cause).replace(/(?<![.?])$/, ".")}`;
    return isBelayError(cause)
      ? { code: cause.code, message }
      : { code: "routing_failed", message: `${message} Fix its model function, or the run's data.` };
  }
  try {
    return context.manifestOf(agent, {
      lineup,
      data,
      scope,
      tools: run.tools,
      readsArtifacts,
      mayWithdraw: showsPending(state, runId),
    });
  } catch (cause) {
    if (isBelayError(cause) && cause.code === "guard_failed") return { code: cause.code, message: cause.message };
    const message = `The instructions of agent "${agent.name}" failed: ${messageOf(cause)}. Fix them, or the run's data.`;
    return { code: "instructions_failed", message };
  }
}
