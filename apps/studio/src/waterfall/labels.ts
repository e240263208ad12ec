import type { CallNode, ModelNode, RunNode } from "@agent/contracts";
import { endingText } from "../inbox/answer-text.ts";
import type { Row, ShownNode } from "./rows.ts";

export function nameOf(node: ShownNode): string {
  switch (node.type) {
    case "run":
      return node.agent;
    case "step":
      return `Step ${node.step}`;
    case "model":
      return node.purpose ? `Summary by ${node.model}` : node.model;
    case "call":
      return node.tool;
    case "compaction":
      return "Compaction";
    case "interrupt":
      return { approval: "Approval", "unknown-outcome": "Unknown outcome", question: "Question" }[node.interrupt.kind];
    case "note":
      return node.text;
  }
}

/** What became of a call of this run, in a word or two. */
export function callStatus({ status, uncertain, nodes }: CallNode, run: RunNode): string {
  if (status === "unknown" || (status === "error" && uncertain)) return "outcome unknown";
  if (status !== "open") return status;
  if (run.status === "failed") return "unfinished";
  const isAsking = nodes.some((node) => node.type === "interrupt" && !node.answer && !node.closed);
  return isAsking || run.status !== "running" ? "waiting" : "running";
}

/** Whether the request was stopped along with its run, which is no fault of the model's. */
export function wasStopped({ error }: ModelNode): boolean {
  return error?.code === "cancelled";
}

/** A label for a node that did not simply succeed, so that colour is never the only sign. */
export function remarkOn({ node, run }: Row): { text: string; isBad: boolean } | undefined {
  switch (node.type) {
    case "run":
      return node.status === "done" ? undefined : { text: node.status, isBad: node.status === "failed" };
    case "call": {
      const text = callStatus(node, run);
      return text === "ok" ? undefined : { text, isBad: /^(error|invalid|denied|outcome unknown)$/.test(text) };
    }
    case "model":
      if (wasStopped(node)) return { text: run.status === "cancelled" ? "cancelled" : "stopped", isBad: false };
      if (node.error || node.problem) return { text: node.error ? "failed" : "corrected", isBad: true };
      return node.versionBefore ? { text: "new version", isBad: false } : undefined;
    case "interrupt": {
      const [ending = "open"] = endingText(node)?.split(":") ?? [];
      return { text: ending.replace(/^./, (first) => first.toLowerCase()), isBad: false };
    }
    default:
      return undefined;
  }
}
