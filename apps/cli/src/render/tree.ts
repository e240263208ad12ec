import {
  type CallNode,
  exactJson,
  type InterruptNode,
  type ModelNode,
  type RunNode,
  type TreeNode,
} from "@agent/contracts";
import { answerLine, compactionLine } from "./event-line.ts";
import { brief, costText, duration, usageLine } from "./text.ts";

/** One line of the tree, and the lines below it. It has no time `at` if it only continues the line above. */
type Branch = { text: string; at?: string; below?: Branch[] };

/** Shortens a text to one line of the chosen length. */
type Cut = (text: string) => string;

/** One line for each thing that happened, after its time from the run's start. Texts are cut at `length`. */
export function treeLines(tree: RunNode, length: number): string[] {
  const cut: Cut = (text) => brief(text, length);
  const began = Date.parse(tree.at);
  const lines: string[] = [];
  const draw = (branches: readonly Branch[], indent: string): void => {
    for (const [index, { text, at, below = [] }] of branches.entries()) {
      const isLast = index === branches.length - 1;
      lines.push(`${(at ? duration(Date.parse(at) - began) : "").padStart(9)}  ${indent}${isLast ? "└" : "├"} ${text}`);
      draw(below, `${indent}${isLast ? " " : "│"} `);
    }
  };
  draw(insideRun(tree, cut), "");
  return lines;
}

function insideRun({ input, nodes, status, error, at, until }: RunNode, cut: Cut): Branch[] {
  const hasEnded = /^(done|failed|cancelled)$/.test(status);
  return [
    ...(input === "" ? [] : [{ text: `input: ${cut(input)}`, at }]),
    ...nodes.flatMap((node) => branchesOf(node, cut)),
    ...(hasEnded ? [{ text: error ? `failed: ${cut(error.message)}` : status, at: until }] : []),
  ];
}

function branchesOf(node: TreeNode, cut: Cut): Branch[] {
  const { at } = node;
  switch (node.type) {
    case "run": {
      const text = `${node.isFlow ? "flow" : "agent"} ${cut(node.agent)} (${node.runId}, ${duration(node.activeMs)}, ${usageLine(node.usage)})`;
      return [{ text, at, below: insideRun(node, cut) }];
    }
    case "versions": {
      const tools = node.tools.map(({ name, version, hash }) => `${name}${version ? ` ${version}` : ""} #${hash}`);
      const text = `on ${node.models.join(", else ")}, prompt #${node.prompt}, Belay ${node.belay}`;
      return [{ text: cut(text), at, below: tools.length > 0 ? [{ text: cut(`tools: ${tools.join(", ")}`) }] : [] }];
    }
    case "step":
      return [{ text: `step ${node.step}`, at, below: node.nodes.flatMap((inner) => branchesOf(inner, cut)) }];
    case "model":
      return [modelBranch(node, cut)];
    case "call":
      return [callBranch(node, cut)];
    case "compaction":
      return [{ text: compactionLine(node), at, below: node.summary === "" ? [] : [{ text: cut(node.summary) }] }];
    case "interrupt":
      return [interruptBranch(node, cut)];
    case "note":
      return [{ text: cut(node.text), at }];
  }
}

function modelBranch(node: ModelNode, cut: Cut): Branch {
  const { model, modelVersion, versionBefore, attempt, usage, text, reasoning, problem, error, fallback } = node;
  const facts = [
    modelVersion && cut(modelVersion),
    attempt > 1 && `attempt ${attempt}`,
    node.unsent ? "not sent" : usage ? duration(usage.durationMs) : "no reply yet",
    usage?.inputTokens !== undefined &&
      `${usage.inputTokens} tokens in, ${usage.outputTokens ?? "?"} out${costText(usage.costUsd)}`,
  ];
  const below = [
    versionBefore && `! the model version has changed: it was ${cut(versionBefore)}`,
    reasoning?.trim() && `thinks: ${cut(reasoning)}`,
    text?.trim() && `says: ${cut(text)}`,
    node.finish === "length" && "! cut off at the output limit",
    problem && `✗ ${cut(problem)}`,
    error?.code === "cancelled"
      ? "stopped before its reply was complete"
      : error && `✗ ${cut(error.message)}${fallback ? ` Falling back to ${cut(fallback)}.` : ""}`,
  ];
  return {
    text: `${node.purpose ? "summary by " : ""}${cut(model)} (${facts.filter(Boolean).join(", ")})`,
    at: node.at,
    below: below.flatMap((line) => (line ? { text: line } : [])),
  };
}

function callBranch(node: CallNode, cut: Cut): Branch {
  const { step, tool, input, status, attempts, durationMs, output, artifact } = node;
  const facts = [
    status === "reused" ? "an earlier result" : status !== "ok" && status !== "error" && status,
    node.uncertain && "may have taken effect",
    attempts > 1 && `${attempts} attempts`,
    attempts > 0 && durationMs !== undefined && duration(durationMs),
  ].filter(Boolean);
  const mark = status === "error" || status === "invalid" ? "✗" : "←";
  const result = output
    ? [{ text: `${mark} ${cut(output)}${artifact ? ` (all of it: ${artifact})` : ""}`, at: node.until }]
    : [];
  return {
    text: `${step === undefined ? "" : `step ${step} `}→ ${cut(tool)} ${cut(exactJson(input))}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}`,
    at: node.at,
    below: [...node.nodes.flatMap((inner) => branchesOf(inner, cut)), ...result],
  };
}

function interruptBranch({ interrupt, answer, closed, at, until }: InterruptNode, cut: Cut): Branch {
  const { id, kind, message } = interrupt;
  const ending = answer ? answerLine(answer) : closed && `needs no answer: ${closed}`;
  return {
    text: `asked a person (${kind} ${id}): ${cut(message)}`,
    at,
    below: ending ? [{ text: ending, at: until }] : [],
  };
}
