import { isBelayError, messageOf, type RunError, toTaskError } from "@agent/contracts";
import type { AgentPlan } from "../core/agent-plan.ts";
import { findRun } from "../core/lookups.ts";
import { isGoingOn } from "../core/phases.ts";
import type { Run, SessionState } from "../core/state.ts";
import { withoutAsyncContext } from "./async-contexts.ts";

type Listing = { agent: AgentPlan; aborter: AbortController; outcome?: AgentPlan | RunError };

/**
 * Some tools are known only to a server that takes the run's own credential. This asks for them, for each run that one
 * driver is about to give a turn. Nothing is stored until they have come, so a crash or a cancellation loses nothing.
 */
export class ToolListings {
  readonly #wake: () => void;
  readonly #byRun = new Map<string, Listing>();

  constructor(wake: () => void) {
    this.#wake = wake;
  }

  /** The agent with all of this run's tools, or why it cannot have them. Undefined while they are being listed. */
  agentFor(agent: AgentPlan, { scope }: SessionState, { id, user }: Run): AgentPlan | RunError | undefined {
    const known = this.#byRun.get(id);
    if (known?.agent === agent) return known.outcome;
    const { ownTools } = agent;
    if (!ownTools?.areNeeded()) return agent;
    known?.aborter.abort();
    const listing: Listing = { agent, aborter: new AbortController() };
    this.#byRun.set(id, listing);
    void withoutAsyncContext(() => ownTools.list({ scope, user }, listing.aborter.signal))
      .then((tools) => ({ ...agent, ...tools }), runErrorOf)
      .then((outcome) => {
        listing.outcome = outcome;
        this.#wake();
      });
    return undefined;
  }

  /** Lets go of the listings of runs that have had their turn or have stopped, or of all without a state. */
  keepWaiting(state?: SessionState): void {
    for (const [id, { aborter }] of this.#byRun) {
      const run = state && findRun(state, id);
      if (run && !run.config && isGoingOn(run) && run.phase !== "awaiting_answer") continue;
      aborter.abort();
      this.#byRun.delete(id);
    }
  }
}

function runErrorOf(error: unknown): RunError {
  return { code: isBelayError(error) ? toTaskError(error).code : "mcp_unavailable", message: messageOf(error) };
}
