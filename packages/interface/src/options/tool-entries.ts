import { type AiSdkTool, fromAiSdkTool, isAiSdkTool } from "@agent/capability-tools";
import { BelayError, isPlainObject, messageOf, type Tool, type ToolRegistry, type ToolSource } from "@agent/contracts";
import * as z from "zod";

/** Tools by name, as the AI SDK takes them. */
export type ToolRecord = Readonly<Record<string, AiSdkTool | Tool | undefined>>;

/** What `tool`, a built-in or `mcp` returns, or tools by name. */
export type ToolEntry = Tool | ToolSource | readonly (Tool | ToolSource)[] | ToolRecord;

export function isTool(value: unknown): value is Tool {
  return typeof Object(value).validate === "function" && typeof Object(value).execute === "function";
}

export function isToolSource(value: unknown): value is ToolSource {
  return !isTool(value) && typeof Object(value).open === "function";
}

export function isRegistry(value: unknown): value is ToolRegistry {
  return typeof Object(value).get === "function" && typeof Object(value).list === "function";
}

/** A record that is empty, or holds no tool at all, does not count. */
export function isToolRecord(value: unknown): value is ToolRecord {
  return (
    isPlainObject(value) && !isAiSdkTool(value) && Object.values(value).some((one) => isTool(one) || isAiSdkTool(one))
  );
}

/** The tools and sources in these entries, in order. Throws a `BelayError` for anything else. */
export function toolsIn(entries: readonly ToolEntry[] | ToolRecord): (Tool | ToolSource)[] {
  if (!Array.isArray(entries))
    return Object.entries(entries).flatMap(([name, one]) => (one === undefined ? [] : [namedTool(name, one)]));
  return entries.flat().flatMap((entry: unknown) => {
    if (isTool(entry) || isToolSource(entry)) return [entry];
    if (isToolRecord(entry)) return toolsIn(entry);
    if (!isAiSdkTool(entry)) throw notATool("this");
    throw new BelayError("invalid_config", "a tool of the AI SDK has no name. Give it by name, as in { weather }.");
  });
}

/** Each is made once for a name, since an agent that is used twice is recognised by the identity of its tools. */
const made = new WeakMap<object, Map<string, Tool>>();

function namedTool(name: string, given: unknown): Tool {
  if (isTool(given)) {
    if (given.name === name) return given;
    const message = `the tool "${given.name}" is given under the name "${name}". Put it in the list instead, as in [${name}, { ... }].`;
    throw new BelayError("invalid_config", message);
  }
  if (!isAiSdkTool(given)) throw notATool(`"${name}"`);
  const byName = made.get(given) ?? new Map<string, Tool>();
  const tool = byName.get(name) ?? fromAiSdkTool(name, given);
  made.set(given, byName.set(name, tool));
  return tool;
}

function notATool(subject: string): BelayError {
  const message = `${subject} is not a tool. Make one with tool({ name, description, input, execute }), or call a built-in, as in builtins.calculator().`;
  return new BelayError("invalid_config", message);
}

function reportProblem(entries: unknown, context: z.RefinementCtx, path: number[] = []): void {
  try {
    toolsIn(entries as ToolRecord);
  } catch (error) {
    context.addIssue({ code: "custom", message: messageOf(error), path });
  }
}

export const toolEntrySchema = z.custom<ToolEntry>().superRefine((entry, context) => reportProblem([entry], context));

/** An agent's `tools`. */
export const toolsSchema = z
  .custom<readonly ToolEntry[] | ToolRecord | ToolRegistry>()
  .superRefine((tools, context) => {
    if (Array.isArray(tools)) for (const [at, entry] of tools.entries()) reportProblem([entry], context, [at]);
    else if (isToolRecord(tools)) reportProblem(tools, context);
    else if (!isRegistry(tools) && !(isPlainObject(tools) && Object.values(tools).every((one) => one === undefined)))
      context.addIssue({ code: "custom", message: "give a list of tools, or the AI SDK's tools by name." });
  });
