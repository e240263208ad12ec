import { clip, type Tool, ToolError } from "@agent/contracts";
import { between, check } from "@agent/contracts/options";
import * as z from "zod";
import { tool } from "../../tool.ts";
import { outputCharsOption, timeoutOption } from "../limit-options.ts";
import type { CodeLimit } from "./code-worker.ts";
import { type CodeLimits, type Evaluation, evaluateCode, maxWaitMs } from "./evaluate-code.ts";

/** What `builtins.runCode` takes. */
export type RunCodeOptions = {
  /** The time limit, counted from when the code starts. Default: 5 seconds. */
  timeoutMs?: number;
  /** The memory limit: a whole number from 16 to 2,048, of which the engine takes about 6. Default: 64. */
  memoryMb?: number;
  /** The limit on what the code prints and its last value, together. Default: 16,000. */
  maxOutputChars?: number;
};

const optionsSchema = z.strictObject({
  timeoutMs: timeoutOption.default(5_000),
  // This build of QuickJS needs 16 MB, and cannot address more than 2 GB.
  memoryMb: between(16, 2_048).default(64),
  maxOutputChars: outputCharsOption.default(16_000),
});

const maxCodeChars = 200_000;
const startUpMs = 60_000;

/**
 * The tool `run_code`, which runs the model's JavaScript in a sandbox. The code has no files, network or environment,
 * and is limited in time, memory and output.
 *
 * @example
 * ```ts
 * import { agent, builtins } from "belay-agent";
 *
 * const analyst = agent({
 *   name: "analyst",
 *   model: "auto",
 *   tools: [builtins.runCode({ timeoutMs: 10_000 })],
 * });
 * ```
 */
export function runCode(options: RunCodeOptions = {}): Tool {
  const limits = check(optionsSchema, options, "builtins.runCode");
  const { timeoutMs, memoryMb, maxOutputChars } = limits;
  return tool({
    name: "run_code",
    description: `Run JavaScript, and get what it printed with console.log and, after "=>", the value of its last expression (put an object in parentheses). Use it to calculate, or to process text and data that you put in the code. Not for files or the web: there is no import, require, fetch, setTimeout or Intl. Top-level await works. Nothing is kept between calls. Limits: ${timeoutMs} ms, ${memoryMb} MB, ${maxOutputChars} characters of output.`,
    input: z.object({ code: z.string().describe("Plain JavaScript, without types or Markdown fences.") }),
    effect: "read",
    // The tool's timeout is longer than the sandbox's own limits. A read that times out is retried, and code that hit a
    // limit should not be.
    timeoutMs: maxWaitMs + startUpMs + timeoutMs,
    async execute({ code }, { signal }) {
      if (code.length > maxCodeChars) {
        throw new ToolError(`The code is over the limit of ${maxCodeChars} characters.`, { code: "sandbox_limit" });
      }
      return resultOf(await evaluateCode(code, limits, signal), code, limits);
    },
  });
}

function resultOf({ printed, outcome }: Evaluation, code: string, limits: CodeLimits): string {
  const failure = (message: string, errorCode: string): ToolError =>
    new ToolError(printed === "" ? message : `${message}\nIt had printed:\n${printed.trimEnd()}`, { code: errorCode });
  switch (outcome.type) {
    case "returned":
      if (outcome.value !== undefined) return `${printed}=> ${outcome.value}`;
      return printed.trimEnd() || "The code printed nothing and has no last value. Print with console.log.";
    case "threw": {
      const source = outcome.line === undefined ? undefined : code.split("\n")[outcome.line - 1];
      const place = source === undefined ? "" : `\nAt line ${outcome.line}: ${clip(source.trim(), 200)}`;
      throw failure(outcome.message + place, "code_threw");
    }
    case "stuck":
      throw failure("The code waits for a promise that can never settle.", "code_threw");
    case "limit":
      throw failure(`The code was stopped at ${limitText(outcome.limit, limits)}`, "sandbox_limit");
    case "busy":
      throw failure("The code did not run, because the sandbox stayed busy with other calls.", "sandbox_limit");
  }
}

function limitText(limit: CodeLimit, { timeoutMs, memoryMb, maxOutputChars }: CodeLimits): string {
  return {
    time: `its time limit of ${timeoutMs} ms. Look for an endless loop, or do less.`,
    memory: `its memory limit of ${memoryMb} MB. Hold less at once.`,
    output: `its output limit of ${maxOutputChars} characters. Print less.`,
    stack: "its stack limit (stack overflow). Look for endless recursion, or use a loop.",
  }[limit];
}
