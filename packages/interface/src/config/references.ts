import { dirname, resolve } from "node:path";
import { builtins, mcp } from "@agent/capability-tools";
import { BelayError, isBelayError, isRecord } from "@agent/contracts";
import { isEvaluator } from "../evaluators/evaluate.ts";
import { evaluators } from "../evaluators/evaluators.ts";
import { guards } from "../guards/guards.ts";
import { isMiddleware } from "../options/guard-options.ts";
import { isObserver } from "../options/runtime-options.ts";
import { isTool, isToolRecord, isToolSource, toolsIn } from "../options/tool-entries.ts";
import { importModule } from "./import-module.ts";

// YAML cannot hold code, so it refers to it: to a built-in by its function's name, and to a user's code by its module.

type Kind = {
  noun: string;
  example: string;
  advice: string;
  builtIn: Record<string, (options: never) => unknown>;
  fits(value: unknown): boolean;
  /** Makes what it can of an export that was written for another library. It is tried only if no export fits. */
  adapt?(name: string, value: unknown): unknown[];
};

const kinds: Record<"tools" | "middleware" | "evaluators" | "improver" | "observers" | "credentials", Kind> = {
  tools: {
    noun: "tool",
    example: "./tools.ts or ./tools.ts#refund",
    advice: "Export one made with tool()",
    builtIn: { ...builtins, mcp },
    fits: (value) => isTool(value) || isToolSource(value),
    adapt: (name, value) => [value, { [name]: value }].filter(isToolRecord).slice(0, 1).flatMap(toolsIn),
  },
  middleware: {
    noun: "middleware",
    example: "./guards.ts#audit",
    advice: "Export an object with a hook, such as beforeTool",
    builtIn: guards,
    fits: isMiddleware,
  },
  evaluators: {
    noun: "evaluator",
    example: "./checks.ts#isPolite",
    advice: "Export a function of { input, output }",
    builtIn: evaluators,
    fits: isEvaluator,
  },
  observers: {
    noun: "observer",
    example: "./observers.ts#audit",
    advice: "Export an object with a hook, such as onToolCall",
    builtIn: {},
    fits: isObserver,
  },
  credentials: {
    noun: "credentials function",
    example: "./vault.ts#read",
    advice: "Export a function of { name, scope, user }",
    builtIn: {},
    fits: (value) => typeof value === "function",
  },
  improver: {
    noun: "improver",
    example: "./checks.ts#advise",
    advice: "Export a function of { input, output, problems }",
    builtIn: {},
    fits: (value) => typeof value === "function",
  },
};

export function isBuiltIn(name: string): boolean {
  return Object.values(kinds).some(({ builtIn }) => Object.hasOwn(builtIn, name));
}

/**
 * Replaces the references in `tools`, `middleware` and the like with what they refer to. It changes `options` in
 * place.
 */
export async function withReferences(options: Record<string, unknown>, configPath: string): Promise<void> {
  const misplaced = "agents" in options && ["mcpServers", "tools"].find((key) => key in options);
  if (misplaced) {
    const message = `${configPath}: ${misplaced} is an option of an agent. Move it under each agent that is to have them.`;
    throw new BelayError("invalid_config", message);
  }
  for (const [key, kind] of Object.entries(kinds)) {
    if (options[key] === undefined) continue;
    const found = new Set<unknown>();
    for (const reference of [options[key]].flat()) {
      for (const one of builtIns(reference, kind, configPath) ?? (await imported(reference, kind, configPath)))
        found.add(one);
    }
    if (key === "credentials" && found.size > 1) {
      const message = `${configPath}: credentials names ${found.size} functions. Name one, as in ${kind.example}.`;
      throw new BelayError("invalid_config", message);
    }
    options[key] = (key === "improver" || key === "credentials") && found.size === 1 ? [...found][0] : [...found];
  }
}

/** The evaluators that a module's name stands for. Relative paths start at the folder of `from`. */
export function importedEvaluators(reference: unknown, from: string): Promise<unknown[]> {
  return imported(reference, { ...kinds.evaluators, builtIn: {} }, from);
}

/**
 * Calls the built-ins that a reference names, as `askPerson` or as `askPerson:` with options below it. Undefined if it
 * names something else.
 */
function builtIns(reference: unknown, { builtIn }: Kind, configPath: string): unknown[] | undefined {
  const entries = isRecord(reference) ? Object.entries(reference) : [[String(reference), undefined] as const];
  if (entries.length === 0 || !entries.every(([name]) => Object.hasOwn(builtIn, name))) return undefined;
  try {
    return entries.flatMap(([name, options]) => builtIn[name]?.((options ?? {}) as never));
  } catch (cause) {
    throw isBelayError(cause) ? new BelayError(cause.code, `${configPath}: ${cause.message}`, { cause }) : cause;
  }
}

/**
 * Imports what a reference names. `./tools.ts` means all that the module exports of that kind, and `./tools.ts#refund`
 * one export.
 */
async function imported(reference: unknown, kind: Kind, configPath: string): Promise<unknown[]> {
  const { noun, example, advice, builtIn, fits, adapt } = kind;
  const refuse = (why: string): BelayError => new BelayError("invalid_config", `${configPath}: ${why}`);
  const [, file, name] = /^(.+\.[cm]?[jt]s)(?:#([^#/]+))?$/.exec(String(reference)) ?? [];
  if (file === undefined) {
    const [first = "", ...others] = isRecord(reference) ? Object.keys(reference) : [String(reference)];
    if (Object.hasOwn(builtIn, first))
      throw refuse(`indent "${others[0]}" further, so that it is an option of ${first}.`);
    const [home] = Object.entries(kinds).find(([, other]) => Object.hasOwn(other.builtIn, first)) ?? [];
    if (home) throw refuse(`"${first}" is no ${noun}. Move it under ${home}.`);
    const known = Object.keys(builtIn).join(", ");
    throw refuse(
      `"${first}" is not known: name each ${noun} by its module, as in ${example}, or a built-in one: ${known}.`,
    );
  }
  const module = await importModule(resolve(dirname(configPath), file.replaceAll("\\", "/")), `${noun} module`);
  // Node lists a module's exports alphabetically, and jiti in the order written. Sorting keeps requests the same under both.
  const exports = name === undefined ? Object.keys(module).sort() : [name];
  const fitting = exports.flatMap((one) => module[one]).filter(fits);
  const found = fitting.length > 0 ? fitting : [...new Set(exports.flatMap((one) => adapt?.(one, module[one]) ?? []))];
  if (found.length === 0) {
    throw refuse(
      `${reference} is no ${noun}. ${advice}. The module exports: ${Object.keys(module).join(", ") || "nothing"}.`,
    );
  }
  return name === undefined && found.every(isTool) ? found.sort((a, b) => (a.name < b.name ? -1 : 1)) : found;
}
