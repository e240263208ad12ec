import {
  type Action,
  type ApprovalRule,
  assertStorable,
  type CallContext,
  isRecord,
  type Json,
  messageOf,
  outputText,
  type PreparedCall,
  parseJson,
  type Question,
  secretsOf,
  type Tool,
  ToolError,
} from "@agent/contracts";
import { finalArguments, withoutDefaults } from "./arguments/final-arguments.ts";
import { readArguments } from "./arguments/read-arguments.ts";
import { fingerprintOf, identityOf } from "./call-identity.ts";
import { runToEnd } from "./results/run-to-end.ts";
import type { Toolset } from "./toolset.ts";

const maxProblems = 10;

/** The tool of this name. If there is none, it throws a `ToolError` that lists the model's tools. */
export function findTool(registry: Toolset["tools"], name: string): Tool {
  const tool = registry.get(name);
  if (tool) return tool;
  const names = registry.list().map((known) => known.name);
  const next = names.length === 0 ? "You have no tools: answer in text." : `The tools are: ${names.join(", ")}.`;
  throw new ToolError(`There is no tool named ${JSON.stringify(name.slice(0, 100))}. ${next}`, {
    code: "unknown_tool",
  });
}

/**
 * Converts and validates a call's arguments, and finds out whether the call needs approval. For bad arguments it throws
 * a `ToolError` that tells the model what was wrong.
 */
export async function prepareCall(
  tool: Tool,
  text: string,
  toolset: Toolset,
  context: CallContext,
  signal: AbortSignal,
): Promise<PreparedCall> {
  let given: Json;
  try {
    given = readArguments(text, tool.inputSchema);
  } catch (error) {
    throw invalid(tool, [`they are not valid JSON: ${messageOf(error)}`]);
  }
  const value = await validated(tool, given);
  const { approvals = {} } = toolset;
  const own = Object.hasOwn(approvals, tool.name) ? approvals[tool.name] : tool.needsApproval;
  const rule = tool.alwaysAsks || (own ?? false);
  // A read that needs no approval is neither reviewed nor unsafe to repeat, so its defaults need not be pinned.
  const isPlainRead = tool.effect === "read" && rule === false;
  const checks = {
    validate: (input: Json) => validated(tool, input),
    canStore: (json: string) => !(toolset.secrets && secretsOf(toolset.secrets, context.scope).foundIn(json)),
  };
  const { input, transformed } = isPlainRead ? { input: given } : await finalArguments(given, value, checks);
  const key = await runToEnd(tool.key?.(value), signal);
  return {
    input,
    transformed,
    effect: tool.effect,
    timeoutMs: tool.timeoutMs,
    identity: identityOf(tool, isPlainRead ? input : withoutDefaults(given, input, tool.inputSchema), key),
    fingerprint: fingerprintOf(tool),
    untrusted: tool.untrusted || undefined,
    allowAfterUntrusted: tool.allowAfterUntrusted || toolset.allowAfterUntrusted?.(tool.name) || undefined,
    approval: await approvalOf(tool, rule, input, context, signal),
    approvalTimeoutMs: tool.approvalTimeoutMs ?? toolset.approvalTimeoutMs,
    action: actionOf(tool, value),
    question: tool.question && checkedQuestion(await tool.question(value)),
  };
}

function checkedQuestion(question: Question): Question {
  assertStorable(question);
  if (question && typeof question.message !== "string")
    throw new TypeError("A tool's question must return { message }.");
  return question;
}

/** An agent whose tool has a schema of the user's is given all of the arguments, with their defaults and transforms. */
function actionOf({ action }: Tool, value: unknown): Action | undefined {
  if (action?.type !== "delegate" || !action.asData) return action;
  const text = outputText(value);
  return { ...action, task: typeof value === "string" ? text : (parseJson(text) ?? text) };
}

async function approvalOf(
  tool: Tool,
  rule: ApprovalRule<unknown>,
  input: Json,
  context: CallContext,
  signal: AbortSignal,
): Promise<PreparedCall["approval"]> {
  if (typeof rule !== "function") return rule === false ? undefined : {};
  // The rule gets a copy of the arguments, so that it cannot change what is shown and run.
  const value = await validated(tool, structuredClone(input));
  try {
    const verdict = await runToEnd(rule.call(tool, value, context), signal);
    if (typeof verdict === "boolean") return verdict ? {} : undefined;
    return { note: "Its approval rule returned neither true nor false." };
  } catch (error) {
    return { note: `Its approval rule threw: ${messageOf(error)}` };
  }
}

/**
 * Validates the arguments, and returns the value that the tool's `execute` is given. Throws a `ToolError` if they are
 * wrong.
 */
export async function validated(tool: Tool, input: Json): Promise<unknown> {
  if (!isRecord(input)) throw invalid(tool, ["they must be a JSON object"]);
  let problems: string[];
  try {
    const validation = await tool.validate(input);
    if (validation?.ok) return validation.value;
    if (!Array.isArray(validation?.problems))
      throw new TypeError("its validate must return { ok, value } or { ok, problems }");
    problems = validation.problems;
  } catch (error) {
    problems = [messageOf(error)];
  }
  throw invalid(tool, problems);
}

function invalid(tool: Tool, problems: string[]): ToolError {
  const more = problems.length > maxProblems ? `; and ${problems.length - maxProblems} more` : "";
  const list = problems.slice(0, maxProblems).join("; ");
  const message = `The arguments for ${tool.name} are wrong: ${list}${more}. Nothing ran. If the mistake is yours, try again with them corrected. If the user gave such a value, do not change it: tell them what is wrong.`;
  return new ToolError(message, { code: "invalid_arguments" });
}
