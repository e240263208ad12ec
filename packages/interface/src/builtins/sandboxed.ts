import {
  type RunCodeOptions,
  runCode as runCodeTool,
  type ShellOptions,
  shell as shellTool,
} from "@agent/capability-tools";
import type { Tool } from "@agent/contracts";
import { between, check, flag, textual } from "@agent/contracts/options";
import * as z from "zod";

const timeoutMs = between(1, 86_400_000).optional();
const maxOutputChars = between(1, 10_000_000).optional();
const text = z.string().refine((value) => !value.includes("\0"), "this must not hold a NUL character.");

// The engine's build needs 16 MB, and cannot address more than 2 GB.
const runCodeSchema = z.strictObject({ timeoutMs, memoryMb: between(16, 2_048).optional(), maxOutputChars });

export const shellSchema = z.strictObject({
  root: text.min(1),
  timeoutMs,
  maxOutputChars,
  readOnly: flag.optional(),
  mounts: z.array(text.min(1)).optional(),
  env: z
    .record(z.string(), textual(text))
    .refine((env) => Object.keys(env).every((name) => /^[A-Z_]\w*$/i.test(name)), "use letters, digits and _ in names.")
    .optional(),
  sandbox: flag.optional(),
});

/** The tool `run_code`: JavaScript without files, network or environment, within limits on time, memory and output. */
export function runCode(options: RunCodeOptions = {}): Tool {
  return runCodeTool(check(runCodeSchema, options, "builtins.runCode"));
}

/** The tool `shell`: commands that can change only `root` and have no network. It needs Linux and bubblewrap. */
export function shell(options: ShellOptions): Tool {
  return shellTool(check(shellSchema, options ?? {}, "builtins.shell"));
}
