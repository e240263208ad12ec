import { nodesIn, type RunInfo, type RunNode } from "@agent/contracts";
import type { JSX } from "preact";
import { brief } from "../text/prose.tsx";
import { Problem } from "../ui/states.tsx";
import { ResumeButton } from "./run-buttons.tsx";

type Props = { run: RunInfo; tree: RunNode };

/** Why the run stands where it does, and how to move it on. Resume is here so that Cancel never takes its place. */
export function RunNotices({ run, tree }: Props): JSX.Element {
  const notice = noticeAbout({ run, tree });
  return (
    <>
      <Problem message={run.status === "failed" ? `${run.error.message} (${run.error.code})` : undefined} />
      <div aria-live="polite" class="run-notice">
        {notice && <p class="notice wait">{notice}</p>}
      </div>
      <div class="controls run-notice">
        <ResumeButton run={run} />
      </div>
    </>
  );
}

function noticeAbout({ run, tree }: Props): string | undefined {
  if (run.stalled) return "No process is driving this run. Resume it, or start a worker.";
  if (run.status === "paused" && run.wakesAt) return `It sleeps until ${new Date(run.wakesAt).toLocaleString()}.`;
  if (run.cancelling) {
    const calls = [...nodesIn(tree)].filter((node) => node.type === "call");
    const started = new Set(calls.filter(({ startedAt }) => startedAt).map(({ callId }) => callId));
    const writes = toolsOf(tree.actions.filter(({ callId, status }) => status === "pending" && started.has(callId)));
    return writes ? `Cancelling. A write that has started is let finish first: ${writes}.` : "Cancelling.";
  }
  if (run.status !== "cancelled") return undefined;
  const [done, unknown] = ["done", "unknown"].map((one) => toolsOf(run.actions.filter(({ status }) => status === one)));
  if (!done && !unknown) return undefined;
  const facts = [done && `These took effect: ${done}.`, unknown && `These may have taken effect: ${unknown}.`];
  return ["Cancelling undoes nothing.", ...facts].filter(Boolean).join(" ");
}

function toolsOf(actions: readonly { tool: string }[]): string {
  return brief([...new Set(actions.map(({ tool }) => tool))].join(", "), 500);
}
