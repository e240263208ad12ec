import { nodesIn } from "@agent/contracts";
import { checkRecording } from "./check-recording.ts";

export const nodesOf = (tree, type) => [...nodesIn(tree)].filter((node) => node.type === type);

export const treeOf = async (runtime, { runId }) => (await runtime.get(runId)).explain();

export { toEnd } from "@agent/test-kit";

/** Exports the run, as a file would hold it, and checks these agents against it. */
export async function checked(runtime, { runId }, agents, options = {}) {
  const recording = JSON.parse(JSON.stringify(await runtime.export(runId)));
  return checkRecording(recording, { agents: [agents].flat(), ...options });
}
