import {
  isYieldDue,
  type ModelNode,
  nodesIn,
  type ResourceUsage,
  type RunNode,
  type Store,
  type TreeNode,
  yieldIfDue,
} from "@agent/contracts";
import { lost } from "../../core/errors.ts";
import { readKnownEvents } from "../../journal/pages.ts";
import { RunTrees } from "../run-trees.ts";
import { CallAttempts, type CallOutcome } from "./call-attempts.ts";
import type { ChosenRun, Span } from "./choose-runs.ts";

/** Whose a fact is: which top-level run's, and which agents'. */
type Owned = { root: ChosenRun; agents: string[] };

export type RunFact = Owned & { type: "run"; isChild: boolean } & Pick<RunNode, "status" | "steps" | "activeMs">;
export type ModelFact = Owned & { type: "model" } & Pick<ModelNode, "model" | "modelVersion" | "usage" | "error">;
/** What a guard spent on a model of its own. */
export type ChargeFact = Owned & { type: "charge"; usage: Partial<ResourceUsage> };
export type CallFact = CallOutcome & { type: "call"; tool: string };

/** One thing to count. It holds no message, so it is small however long those are. */
export type Fact = RunFact | ModelFact | ChargeFact | CallFact;

/** What a run's tree leaves out: the agents that have had the run, the latest last, and what their guards spent. */
type Extras = { agents: string[]; charges: Omit<ChargeFact, "root">[] };

/** Throws `journal_damaged` if a run's events are missing, or hold what would spoil the totals of other sessions. */
export async function readFacts(store: Store, { session, from, until, runs }: Span): Promise<Fact[]> {
  const trees = new RunTrees(() => undefined, { texts: false });
  const attempts = new CallAttempts();
  const extras = new Map<string, Extras>();
  await readKnownEvents(store, session, { after: from - 1, until }, (event, seq) => {
    trees.onEvent(event, seq);
    attempts.onEvent(event);
    const run = extras.get(event.run);
    if (event.type === "run.queued" || event.type === "child.queued")
      extras.set(event.run, { agents: [event.agent], charges: [] });
    else if (event.type === "run.handed") run?.agents.push(event.agent);
    else if (event.type === "guard.charged")
      run?.charges.push({ type: "charge", agents: run.agents.slice(-1), usage: event.usage });
  });

  const facts: Fact[] = [];
  for (const root of runs) {
    const tree = trees.roots.get(root.id);
    // A run that is done stays so. If its events say otherwise, the last of them are lost.
    if (!tree || (root.status === "done" && tree.status !== "done")) {
      if (await store.run(root.id)) throw lost(`Run ${root.id}`, session);
      continue;
    }
    for (const node of nodesIn(tree)) {
      if (isYieldDue()) await yieldIfDue();
      if (!isCountable(node)) throw lost(`An event of run ${root.id}`, session);
      if (node.type === "run") {
        const { runId, status, steps, activeMs } = node;
        const { agents = [], charges = [] } = extras.get(runId) ?? {};
        facts.push({
          type: "run",
          root,
          agents: [...new Set(agents)],
          isChild: node !== tree,
          status,
          steps,
          activeMs,
        });
        for (const charge of charges) facts.push({ ...charge, root });
      } else if (node.type === "model" && !node.unsent) {
        const { agent, model, modelVersion, usage, error } = node;
        facts.push({ type: "model", root, agents: [agent], model, modelVersion, usage, error });
      } else if (node.type === "call" && node.step === undefined) {
        facts.push({ type: "call", tool: node.tool, ...attempts.outcomeOf(node) });
      }
    }
  }
  return facts;
}

/** Whether the node's names are texts, and its amounts numbers or unknown. */
function isCountable(node: TreeNode): boolean {
  const areAmounts = (...values: unknown[]): boolean => values.every((value) => Number.isFinite(value ?? 0));
  if (node.type === "call") return typeof node.tool === "string" && areAmounts(node.durationMs);
  if (node.type !== "run" && node.type !== "model") return true;
  if (!areAmounts(node.usage?.inputTokens, node.usage?.outputTokens, node.usage?.costUsd)) return false;
  if (node.type === "run") return typeof node.agent === "string" && areAmounts(node.steps, node.activeMs);
  return typeof node.model === "string" && areAmounts(node.usage?.durationMs);
}
