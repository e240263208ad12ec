import { realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { BelayError, messageOf } from "@agent/contracts";
import { isWithin } from "./bubblewrap.ts";
import { type CommandOptions, runCommand } from "./run-command.ts";

/**
 * Resolves the root and the mounts against `baseDir`, and runs a trial command with the options that it returns. If
 * anything is wrong, it rejects with `invalid_config` and a message that starts with `subject`.
 */
export async function prepareCommands(
  given: CommandOptions,
  baseDir: string,
  subject: string,
): Promise<CommandOptions> {
  const refuse = (problem: string): BelayError => new BelayError("invalid_config", `${subject}: ${problem}`);
  const realFolder = (path: string): string => {
    try {
      if (statSync(path).isDirectory()) return realpathSync(path);
    } catch {
      // Reported below.
    }
    throw refuse(`${path} is not a folder that can be read. Create it, or name another.`);
  };

  const namedRoot = resolve(baseDir, given.root);
  const root = realFolder(namedRoot);
  const mounts = (given.mounts ?? []).flatMap((mount) => {
    const named = resolve(baseDir, mount);
    const path = isWithin(namedRoot, named) ? root + named.slice(namedRoot.length) : named;
    const real = realFolder(path);
    const isInRoot = isWithin(root, path) || isWithin(root, real);
    // A command could replace a deeper folder, or a link, with a link of its own, and so choose what the next command
    // has mounted.
    if (isInRoot && !given.readOnly && (real !== path || dirname(real) !== root)) {
      throw refuse(`the mount ${named} is in the root, so it must be a folder directly in it, and not a link.`);
    }
    return isInRoot || real === path ? [real] : [real, path];
  });
  const isSandboxed = given.sandbox !== false;
  if (isSandboxed && [root, ...mounts].includes("/")) throw refuse("/ would leave nothing outside. Name a folder.");

  const options = { ...given, root, mounts };
  const problem = await runCommand("true", { ...options, timeoutMs: 30_000, maxOutputChars: 1_000 }).then(
    ({ exitCode, output }) => (exitCode === 0 ? undefined : `A trial command failed. ${output}`.trim()),
    messageOf,
  );
  if (problem === undefined) return options;
  if (!isSandboxed) throw refuse(`it needs a POSIX shell at /bin/sh. ${problem}`);
  throw refuse(
    `it needs a working bubblewrap. ${problem} Install version 0.8 or later (Linux only: apt install bubblewrap) and allow user namespaces, or set sandbox: false to run commands unconfined, each after approval.`,
  );
}
