import { BelayError, type RunInfo, type RunNode, whyCostIsUnknown } from "@agent/contracts";
import { storedEvents } from "../follow-run.ts";
import type { Invocation } from "../invocation.ts";
import { nextSteps } from "../render/next-steps.ts";
import { receiptLines } from "../render/receipt.ts";
import { answerText, duration, usageLine } from "../render/text.ts";
import { treeLines } from "../render/tree.ts";
import { printable } from "../terminal.ts";
import { statusText } from "./inspect.ts";

export async function show(
  invocation: Invocation,
  id: string,
  flags: { request?: number; child?: string; full?: boolean },
): Promise<void> {
  const { terminal } = invocation;
  const run = await (await invocation.openStore()).get(id);
  if (flags.request !== undefined) {
    const request = await run.request(flags.request, { child: flags.child });
    terminal.result(request, JSON.stringify(request, null, 2));
    return;
  }
  if (flags.child !== undefined)
    throw new BelayError("usage", "--child says whose request to print. Add --request <step>.");

  const [info, tree] = [await run.info(), await run.explain()];
  const { forkedFrom: fork } = tree;
  const text = [
    `run ${info.runId}: ${statusText(info)}`,
    `agent ${tree.agent}, session ${info.session}, started ${info.createdAt}`,
    ...(info.user === undefined ? [] : [`for user ${info.user}`]),
    ...(fork
      ? [`forked from ${fork.runId} at step ${fork.step}${fork.rootRunId ? `, a child of ${fork.rootRunId}` : ""}`]
      : []),
    `${duration(tree.activeMs)} of work, ${usageLine(tree.usage)}`,
    ...whyCostIsUnknown(tree).map((reason) => `cost unknown: ${reason}`),
    "",
    ...treeLines(tree, flags.full ? Infinity : 200),
    "",
    ...endingLines(info, tree, invocation),
    ...receiptLines(info.actions),
  ];
  const events = terminal.json ? await storedEvents(run) : [];
  terminal.result({ ...info, tree, events }, printable(text.join("\n")).trimEnd());
}

/** The run's answer, or else what to do next. An imported run cannot be continued, so only its error is shown. */
function endingLines(info: RunInfo, tree: RunNode, invocation: Invocation): string[] {
  if (info.status === "done") return [answerText(info.output)];
  return info.imported ? [tree.error?.message ?? ""] : nextSteps(info, invocation);
}
