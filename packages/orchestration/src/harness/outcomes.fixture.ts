// Following a run to its end, and reading what it did.
import { nodesIn } from "@agent/contracts";
import { collect } from "@agent/test-kit";

/** The data of the run's events of one type, once it has ended or paused. */
export async function eventsOf(run, type) {
  await run.outcome();
  return (await collect(run.events({ follow: false }))).filter((event) => event.type === type).map(({ data }) => data);
}

export { toEnd } from "@agent/test-kit";

export const treeOf = async (runtime, { runId }) => (await runtime.get(runId)).explain();
export const nodesOf = (tree, type) => [...nodesIn(tree)].filter((node) => node.type === type);
