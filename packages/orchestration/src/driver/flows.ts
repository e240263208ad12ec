import { isSameJson, type Json, type Limits, mapStrings } from "@agent/contracts";
import type { AgentPlan, Manifest, Step } from "../core/agent-plan.ts";
import { ancestorsOf, expected, findCall, findRun, isFlow } from "../core/lookups.ts";
import { matching } from "../core/paged.ts";
import { emptySession, type Run, type SessionState } from "../core/state.ts";
import { hasApproval } from "../features/approvals/approvals.ts";
import { guardFlowOutput } from "../features/guards/guard-reply.ts";
import { flowArguments, isLongFlow } from "../kinds/flow/flow.ts";
import { type FlowEnd, LiveFlow } from "../kinds/flow/live-flow.ts";
import { guardingFor } from "../machine/hook-context.ts";
import type { AsyncContexts } from "./async-contexts.ts";
import type { DriverContext } from "./context.ts";

function isLive(run: Run): boolean {
  return isFlow(run) && run.config?.isFlow === true && !run.ending;
}

const liveAmong = matching(isLive);

/** A flow's function, with the agent whose code it is and the driver's part that has it now. */
type Live = { flow: LiveFlow; aborter: AbortController; agent: AgentPlan; holder: Flows };

/**
 * The functions of long flows that have paused, so that the next driver in this process need not call them again. The key
 * is a part of the run that all its versions share, so a function is kept only while its run's state is in memory.
 */
const paused = new WeakMap<Run["queued"], Live>();

/** The flow functions that one driver is running, kept in step with the stored state. */
export class Flows {
  readonly #context: DriverContext;
  readonly #session: string;
  readonly #asyncContexts: AsyncContexts;
  readonly #wake: () => void;
  readonly #live = new Map<string, Live>();
  /** The state as it was last stored. */
  #state = emptySession;

  constructor(context: DriverContext, session: string, asyncContexts: AsyncContexts, wake: () => void) {
    this.#context = context;
    this.#session = session;
    this.#asyncContexts = asyncContexts;
    this.#wake = wake;
  }

  of(run: string): LiveFlow | undefined {
    return this.#live.get(run)?.flow;
  }

  /**
   * Whether this is a flow whose function has yet to come to all its stored steps. Until then their code and agents are
   * not known.
   */
  isReplaying(run: Run | undefined): boolean {
    return run !== undefined && isFlow(run) && !this.of(run.id)?.isReplayed;
  }

  /** The run's agent. An agent that is named by the step of a flow above the run comes before one of the `team`. */
  agentOf(state: SessionState, run: Run, team = this.#context.agents): AgentPlan | undefined {
    for (const one of [run, ...ancestorsOf(state, run)]) {
      const agent = this.#stepServedBy(state, one)?.agents?.get(run.agent);
      if (agent) return agent;
    }
    return team.get(run.agent);
  }

  /** The limits that a flow's step gives this child under the current code. Undefined if the child already has them. */
  changedLimits(state: SessionState, run: Run): Limits | undefined {
    const action = this.#stepServedBy(state, run)?.action;
    const limits = action?.type === "delegate" ? action.limits : undefined;
    return limits && !isSameJson({ ...run.ownLimits, ...limits }, { ...run.ownLimits }) ? limits : undefined;
  }

  /**
   * Brings the functions in line with the stored state: starts those of new flows, gives the others their steps'
   * results, and discards those whose runs have stopped.
   */
  follow(state: SessionState, manifests: ReadonlyMap<string, Manifest>): void {
    this.#state = state;
    const runs = [...state.runs.filter(isLive), ...liveAmong(state.children)].filter(({ id }) => manifests.has(id));
    this.keep(runs.map(({ id }) => id));
    for (const run of runs) {
      const flow = this.of(run.id);
      const manifest = expected(manifests.get(run.id), "a manifest");
      if (flow) flow.follow(run);
      else if (!this.#takeUp(run, manifest)) this.#start(run, state.scope, manifest);
    }
  }

  /** Lets go of the functions of all runs but these. */
  keep(runs: readonly string[]): void {
    for (const [id, live] of this.#live) {
      if (runs.includes(id)) continue;
      this.#live.delete(id);
      const run = findRun(this.#state, id);
      if (run?.phase === "awaiting_answer" && isLongFlow(run)) {
        live.flow.follow(run);
        live.flow.setAside();
        paused.set(run.queued, live);
      } else discard(live);
    }
  }

  /** Goes on with the function that the run had when it paused, if there is one and it is still the right one. */
  #takeUp(run: Run, { agent }: Manifest): boolean {
    const live = paused.get(run.queued);
    if (!live) return false;
    paused.delete(run.queued);
    const isTakenUp = live.agent === agent && live.flow.takeUp(run, this.#wake);
    if (isTakenUp) this.#live.set(run.id, Object.assign(live, { holder: this }));
    else discard(live);
    return isTakenUp;
  }

  /** The step whose child this run is, if its parent is a flow that is going on here. */
  #stepServedBy(state: SessionState, { parent }: Run): Step | undefined {
    const name = parent && findCall(findRun(state, parent.run), parent.call)?.tool;
    return name ? this.of(parent.run)?.step(name) : undefined;
  }

  #start(run: Run, scope: string | undefined, { agent }: Manifest): void {
    const [session, { clock, outputFilter }] = [this.#session, this.#context];
    const [flow, aborter] = [new LiveFlow(run, clock, this.#wake), new AbortController()];
    const live: Live = { flow, aborter, agent, holder: this };
    this.#live.set(run.id, live);
    const finish = async (given: Json): Promise<FlowEnd> => {
      const { guarding, charges } = guardingFor(
        agent,
        { run, session, state: live.holder.#state },
        aborter.signal,
        clock,
      );
      // If the run has an approval, its output has already been through the hooks and is being held, so they are not
      // called again.
      const middleware = hasApproval(run) ? [] : guarding.middleware;
      const { state, asks, block } = await guardFlowOutput({ ...guarding, middleware }, given);
      return block ? { error: block, charges } : { output: mapStrings(state, outputFilter.clean), asks, charges };
    };
    const own = { ...flowArguments(run), session, scope, explain: () => this.#context.treeOf(session, run) };
    this.#asyncContexts.of(run)(() =>
      flow.start((port) => expected(agent.flow, "a flow")({ ...port, ...own }), finish),
    );
  }
}

function discard({ flow, aborter }: Live): void {
  flow.discard();
  aborter.abort();
}
