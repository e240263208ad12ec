import { endingText } from "../inbox/answer-text.ts";
import type { ShownNode } from "./rows.ts";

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

/** A label for a node that did not simply succeed, so that colour is never the only sign. */
export function remarkOn(node: ShownNode): { text: string; isBad: boolean } | undefined {
  switch (node.type) {
    case "run":
    case "call":
      if (node.status === "done" || node.status === "ok") return undefined;
      return { text: node.status, isBad: /^(failed|error|invalid|denied|unknown)$/.test(node.status) };
    case "model":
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
