// Following a run to its end, and reading what it did.
import { nodesIn } from "@agent/contracts";
import { collect } from "@agent/test-kit";

/** The data of the run's events of one type, once it has ended or paused. */
export async function eventsOf(run, type) {
  await run.outcome();
  return (await collect(run.events({ follow: false }))).filter((event) => event.type === type).map(({ data }) => data);
}

/** Says yes to whatever the run asks, until it ends. */
export async function toEnd(runtime, run) {
  const answers = { approval: { type: "approve" }, question: { type: "reply", value: "yes" } };
  let outcome = await (await run).outcome();
  while (outcome.status === "paused") {
    const [{ id, kind }] = outcome.interrupts;
    outcome = await (await runtime.answer(id, answers[kind] ?? { type: "not-happened" })).outcome();
  }
  return outcome;
}

export const treeOf = async (runtime, { runId }) => (await runtime.get(runId)).explain();
export const nodesOf = (tree, type) => [...nodesIn(tree)].filter((node) => node.type === type);
