import { isSameJson, type Json, type Limits, mapStrings, type RunNode } from "@agent/contracts";
import type { DriverContext } from "../driver/context.ts";
import { guardingFor } from "../driver/perform.ts";
import { treesOf } from "../explain/explain.ts";
import { pass } from "../guards/hooks.ts";
import type { AgentPlan, Manifest } from "../journal/manifest.ts";
import { emptySession, expected, findCall, findRun, type Run, type SessionState } from "../machine/state.ts";
import { ancestorsOf } from "../machine/tree.ts";
import { type FlowEnd, LiveFlow } from "./live-flow.ts";

/** The flows whose functions one driver has going. */
export class Flows {
  readonly #context: DriverContext;
  readonly #session: string;
  readonly #wake: () => void;
  readonly #live = new Map<string, { flow: LiveFlow; aborter: AbortController }>();
  /** As it was last stored. */
  #state = emptySession;

  constructor(context: DriverContext, session: string, wake: () => void) {
    this.#context = context;
    this.#session = session;
    this.#wake = wake;
  }

  of(run: string): LiveFlow | undefined {
    return this.#live.get(run)?.flow;
  }

  /** The run's agent: the one that the nearest flow above it has brought, or else the team's. */
  agentOf(state: SessionState, run: Run, team = this.#context.agents): AgentPlan | undefined {
    for (const { parent } of [run, ...ancestorsOf(state, run)]) {
      const step = parent && findCall(findRun(state, parent.run), parent.call)?.tool;
      const agent = step && this.of(parent.run)?.step(step)?.agents?.get(run.agent);
      if (agent) return agent as AgentPlan;
    }
    return team.get(run.agent);
  }

  /** The limits that a flow's step now gives its child, if the child has others. */
  changedLimits(state: SessionState, { parent, ownLimits }: Run): Limits | undefined {
    const name = parent && findCall(findRun(state, parent.run), parent.call)?.tool;
    const action = name ? this.of(parent.run)?.step(name)?.action : undefined;
    const limits = action?.type === "delegate" ? action.limits : undefined;
    return limits && !isSameJson({ ...ownLimits, ...limits }, { ...ownLimits }) ? limits : undefined;
  }

  /** Starts, informs and drops functions to match what is stored. */
  follow(state: SessionState, manifests: ReadonlyMap<string, Manifest>): void {
    this.#state = state;
    const isDriven = (run: Run): boolean =>
      Boolean(run.flow && run.terms?.isFlow && !run.ending && manifests.has(run.id));
    const runs = [...state.runs.filter(isDriven), ...state.children.filter(isDriven)];
    this.keep(runs.map(({ id }) => id));
    for (const run of runs) {
      const flow = this.of(run.id);
      if (flow) flow.follow(run);
      else this.#start(run, state.scope, expected(manifests.get(run.id), "a manifest"));
    }
  }

  keep(runs: readonly string[]): void {
    for (const [id, { flow, aborter }] of this.#live) {
      if (runs.includes(id)) continue;
      flow.discard();
      aborter.abort();
      this.#live.delete(id);
    }
  }

  #start(run: Run, scope: string | undefined, { agent }: Manifest): void {
    const session = this.#session;
    const [flow, aborter] = [new LiveFlow(run, this.#context.clock, this.#wake), new AbortController()];
    this.#live.set(run.id, { flow, aborter });
    const finish = async (given: Json): Promise<FlowEnd> => {
      const { guarding, charges } = guardingFor(
        agent,
        { run, session, state: this.#state },
        aborter.signal,
        this.#context.clock,
      );
      const lens = { view: (output: Json) => output, replace: (_: Json, value: unknown) => value as Json };
      // An output that is already held has been seen.
      const { state, asks, block } = await pass(
        { ...guarding, middleware: run.held ? [] : guarding.middleware },
        "onOutput",
        given,
        lens,
      );
      return block
        ? { error: block, charges }
        : { output: mapStrings(state, this.#context.outputFilter.clean), asks, charges };
    };
    const about = structuredClone({ input: run.value === undefined ? run.goal : run.value, data: run.data });
    const explain = async (): Promise<RunNode | undefined> =>
      (await treesOf(this.#context.store, session, run.queued.seq, { versions: false })).get(run.id);
    const own = { ...about, runId: run.id, session, scope, explain };
    flow.start((port) => expected(agent.flow, "a flow")({ ...port, ...own }), finish);
  }
}
