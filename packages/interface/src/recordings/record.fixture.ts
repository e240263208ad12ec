import { nodesIn } from "@agent/contracts";
import { checkRecording } from "./check-recording.ts";

export const nodesOf = (tree, type) => [...nodesIn(tree)].filter((node) => node.type === type);

export const treeOf = async (runtime, { runId }) => (await runtime.get(runId)).explain();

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

/** Exports the run, as a file would hold it, and checks these agents against it. */
export async function checked(runtime, { runId }, agents, options = {}) {
  const recording = JSON.parse(JSON.stringify(await runtime.export(runId)));
  return checkRecording(recording, { agents: [agents].flat(), ...options });
}
