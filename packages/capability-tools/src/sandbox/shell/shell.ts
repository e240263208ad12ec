import { hash } from "node:crypto";
import { isAbsolute } from "node:path";
import { BelayError, canonicalJson, type Host, type Tool, ToolError } from "@agent/contracts";
import { check, flag, textual } from "@agent/contracts/options";
import { secretsInEnv } from "@agent/infra";
import * as z from "zod";
import { tool } from "../../tool.ts";
import { outputCharsOption, timeoutOption } from "../limit-options.ts";
import { prepareCommands } from "./prepare-commands.ts";
import { type CommandOptions, type CommandResult, runCommand } from "./run-command.ts";

/** What `builtins.shell` takes. */
export type ShellOptions = {
  /**
   * Where commands start, and the only folder that they can change. A relative path starts at the config file's folder.
   */
  root: string;
  /** How long a command may run before it is stopped. Default: 60 seconds. */
  timeoutMs?: number;
  /** The limit on a command's output. Of longer output, the start and the end are kept. Default: 16,000. */
  maxOutputChars?: number;
  /** Makes the root read-only too, so that the tool's effect is `read`. Default: false. */
  readOnly?: boolean;
  /** More folders that commands can read. */
  mounts?: readonly string[];
  /** Environment variables for commands, besides PATH, HOME and LANG. Nothing else is inherited. */
  env?: Readonly<Record<string, string>>;
  /** With `false`, commands are not confined at all, and each needs approval. It excludes `readOnly` and `mounts`. Default: true. */
  sandbox?: boolean;
};

const textWithoutNul = z.string().refine((value) => !value.includes("\0"), "this must not hold a NUL character.");

/** It fills in no defaults, because `evaluators.command` extends it and has defaults of its own. */
export const shellSchema = z
  .strictObject({
    root: textWithoutNul.min(1),
    timeoutMs: timeoutOption.optional(),
    maxOutputChars: outputCharsOption.optional(),
    readOnly: flag.optional(),
    mounts: z.array(textWithoutNul.min(1)).optional(),
    env: z
      .record(z.string(), textual(textWithoutNul))
      .refine(
        (env) => Object.keys(env).every((name) => /^[A-Z_]\w*$/i.test(name)),
        "use letters, digits and _ in names.",
      )
      .optional(),
    sandbox: flag.optional(),
  })
  .refine(({ sandbox, readOnly, mounts = [] }) => sandbox !== false || (!readOnly && mounts.length === 0), {
    path: ["sandbox"],
    error:
      "without the sandbox, commands can read and change anything. Remove readOnly and mounts, or keep the sandbox.",
  });

/**
 * Extra time in which a slow command is stopped and reported. Without it the tool itself would time out, and the call
 * would be retried or left with an unknown outcome.
 */
const stoppingMs = 30_000;

/**
 * The tool `shell`, which runs the model's commands in a sandbox. They can change only `root`, and have no network. It
 * needs Linux and bubblewrap.
 *
 * @example
 * ```ts
 * import { agent, builtins } from "belay-agent";
 *
 * const coder = agent({
 *   name: "coder",
 *   model: "auto",
 *   tools: [builtins.shell({ root: "workspace", timeoutMs: 120_000 })],
 * });
 * ```
 */
export function shell(options: ShellOptions): Tool {
  const { timeoutMs = 60_000, maxOutputChars = 16_000, ...rest } = check(shellSchema, options ?? {}, "builtins.shell");
  const given: CommandOptions = { ...rest, timeoutMs, maxOutputChars };
  const isSandboxed = given.sandbox !== false;
  let prepared: CommandOptions | undefined;

  const base = tool({
    name: "shell",
    description: `Run a shell command in the working folder, and get its exit code and output, errors included. Use it to run programs and tests and to work with files. Not for anything that asks for input or keeps running: it is stopped after ${timeoutMs} ms. Each call is a new shell. ${reachOf(given)} The middle of output over ${maxOutputChars} characters is left out.`,
    input: z.object({ command: z.string().min(1).describe("As for bash -c. Use relative paths.") }),
    effect: given.readOnly ? "read" : "write",
    timeoutMs: timeoutMs + stoppingMs,
    needsApproval: isSandboxed ? undefined : true,
    async execute({ command }, { signal }) {
      return resultText(await runCommand(command, prepared ?? (await prepareUnloaded(given)), signal), timeoutMs);
    },
  });
  return {
    ...base,
    ...(isSandboxed ? {} : { alwaysAsks: true }),
    // The version is a getter, because a relative root is not resolved until `load`.
    get version(): string {
      return versionOf(prepared ?? given);
    },
    async load(host: Host): Promise<void> {
      host.addSecrets(secretsInEnv(given.env ?? {}));
      const options = await prepareCommands(given, host.baseDir, "builtins.shell");
      if (prepared && versionOf(prepared) !== versionOf(options)) {
        const message = `builtins.shell: this tool already works in ${prepared.root}. Make one for each runtime.`;
        throw new BelayError("invalid_config", message);
      }
      prepared = options;
    },
  };
}

/**
 * Prepares the options of a tool whose `load` was never called, because it joined a registry after the runtime had
 * started.
 */
async function prepareUnloaded(given: CommandOptions): Promise<CommandOptions> {
  if (![given.root, ...(given.mounts ?? [])].every((path) => isAbsolute(path))) {
    throw new ToolError("The shell was added after its runtime started, so its folders must be absolute paths.");
  }
  return prepareCommands(given, given.root, "builtins.shell").catch((cause: BelayError) => {
    throw new ToolError(cause.message, { cause });
  });
}

/** A hash of the options that decide what a command can reach, so that changing one invalidates earlier approvals. */
function versionOf({ root, sandbox = true, readOnly = false, mounts = [], env = {} }: CommandOptions): string {
  return hash("sha256", canonicalJson({ root, sandbox, readOnly, mounts: [...mounts], env }), "base64url");
}

function reachOf({ sandbox, readOnly }: CommandOptions): string {
  if (sandbox === false) return "A person has to approve each command.";
  const files = readOnly ? "Files can be read but not changed" : "Only the working folder can be changed";
  return `There is no network. ${files}, and /tmp lasts for one call.`;
}

/**
 * What the model is told. A failed command is a result too, because a `ToolError` would promise that nothing changed.
 */
function resultText({ exitCode, output, timedOut }: CommandResult, timeoutMs: number): string {
  const text = output.trimEnd();
  if (exitCode !== null) return `Exit code ${exitCode}.${text === "" ? " No output." : `\n${text}`}`;
  const when = timedOut ? `at its time limit of ${timeoutMs} ms` : "before it finished";
  return `The command was stopped ${when}. What it had done is not undone. ${text === "" ? "No output." : `Output so far:\n${text}`}`;
}
