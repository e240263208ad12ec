import type { Batch, RunText } from "@agent/contracts";

/** The text of each of the batch's runs, in their order. It is undefined for a run that comes without one. */
export function textsOfRuns({ runs = [], texts = [] }: Batch): (RunText | undefined)[] {
  const byId = new Map(texts.map((text) => [text.id, text]));
  return runs.map(({ id }) => byId.get(id));
}
