import { exactJson, type RunAction } from "@agent/contracts";
import { brief } from "./text.ts";

const mostShown = 20;

/** The lines under a run's answer that list its actions, as the journal has them. There are none if it only read. */
export function receiptLines(actions: readonly RunAction[]): string[] {
  if (actions.length === 0) return [];
  const lines = actions
    .slice(-mostShown)
    .map(({ tool, input, status }) => `  ${status.padEnd(7)} ${brief(tool)} ${brief(exactJson(input))}`);
  const earlier = actions.length - lines.length;
  return [earlier > 0 ? `Actions (and ${earlier} earlier, which --json lists):` : "Actions:", ...lines];
}
