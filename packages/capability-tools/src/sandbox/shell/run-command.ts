import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { constants, homedir } from "node:os";
import { dirname } from "node:path";
import type { Readable, Writable } from "node:stream";
import { ToolError } from "@agent/contracts";
import { bubblewrapOptions, type Confinement, findBubblewrap } from "./bubblewrap.ts";
import { HeadAndTail } from "./head-and-tail.ts";

export type CommandOptions = Confinement & {
  timeoutMs: number;
  maxOutputChars: number;
  env?: Readonly<Record<string, string>>;
  /** With `false`, `root` is only where the command starts. */
  sandbox?: boolean;
};

/** `exitCode` is null if the timeout or the signal stopped it. `output` has both streams, in the order written. */
export type CommandResult = { exitCode: number | null; output: string; timedOut: boolean };

const bash = "/bin/bash";
// Node passes on some descriptors that it inherited, which would reach past the sandbox. Its pipes are also sockets, with
// which "> /dev/stderr" fails, so a real one goes in between.
const launcher = `for fd in /dev/fd/*; do fd=\${fd##*/}; [[ $fd == [0-4] || $fd == "*" ]] || eval "exec $fd>&-"; done
exec "$@" > >(exec /bin/cat 3>&- 4>&-)`;
/** How long the output is waited for once the command has ended or been killed. */
const graceMs = 1_000;

/** Runs a command line, and kills whatever it leaves behind. Rejects, with a `ToolError`, only if it did not start. */
export async function runCommand(
  command: string,
  options: CommandOptions,
  signal?: AbortSignal,
): Promise<CommandResult> {
  if (signal?.aborted) return { exitCode: null, output: "", timedOut: false };
  if (command.includes("\0")) throw notStarted("it holds a NUL character");
  if (Buffer.byteLength(command) > 100_000) throw notStarted("it is over the limit of 100000 bytes");
  const { argv, env, extra } = launchOf(command, options);
  const [file = "", ...args] = argv;
  const child = spawn(file, args, {
    cwd: options.root,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "pipe", extra === undefined ? "ignore" : "pipe"],
  });

  return new Promise((resolve, reject) => {
    child.on("error", (error) => reject(notStarted(existsSync(options.root) ? error.message : "its folder is gone")));
    const { pid } = child;
    if (pid === undefined) return;

    const output = new HeadAndTail(options.maxOutputChars);
    const complaint = new HeadAndTail(1_000);
    let hasStarted = false;
    let stoppedBy: "timeout" | "signal" | undefined;
    let grace: NodeJS.Timeout | undefined;

    const killGroup = (): void => {
      try {
        process.kill(-pid, "SIGKILL");
      } catch {
        // Nothing is left of it.
      }
    };
    // Unconfined, a process can leave the group and hold the output open for ever.
    const letGo = (): void => {
      killGroup();
      for (const stream of child.stdio) stream?.destroy();
    };
    const windDown = (): void => {
      clearTimeout(deadline);
      signal?.removeEventListener("abort", abort);
      grace ??= setTimeout(() => setImmediate(letGo), graceMs);
    };
    const kill = (): void => {
      if (options.sandbox === false) killGroup();
      // The sandbox dies with bwrap, but only once it has been set up.
      else if (hasStarted) child.kill("SIGKILL");
    };
    const stop = (reason: typeof stoppedBy): void => {
      stoppedBy = reason;
      kill();
      windDown();
    };
    const abort = (): void => stop("signal");
    const deadline = setTimeout(() => stop("timeout"), options.timeoutMs);
    signal?.addEventListener("abort", abort);
    process.on("exit", killGroup);

    child.stdout?.setEncoding("utf8").on("data", (text: string) => output.add(text));
    child.stderr?.setEncoding("utf8").on("data", (text: string) => complaint.add(text));
    (child.stdio[3] as Readable).on("data", () => {
      hasStarted = true;
      if (stoppedBy) kill();
    });
    // If bwrap fails before it has read these, its complaint says more than the broken pipe.
    (child.stdio[4] as Writable | null)?.on("error", () => {}).end(extra);

    child.on("exit", windDown);
    child.on("close", (code, killedBy) => {
      clearTimeout(grace);
      process.off("exit", killGroup);
      killGroup();
      if (!hasStarted && !stoppedBy) return reject(notStarted(complaint.text().trim() || `exit code ${code}`));
      const exitCode = stoppedBy ? null : (code ?? 128 + (killedBy ? constants.signals[killedBy] : 0));
      resolve({ exitCode, output: output.text(), timedOut: stoppedBy === "timeout" });
    });
  });
}

/** Descriptor 3 gets a byte as the command starts, and `extra` is to be written to descriptor 4. */
type Launch = { argv: string[]; env: Record<string, string>; extra?: string };

function launchOf(command: string, options: CommandOptions): Launch {
  const hasBash = existsSync(bash);
  const shell = ["/bin/sh", "-c", 'echo >&3; exec "$0" -c -- "$1" 2>&1 3>&-', hasBash ? bash : "/bin/sh", command];
  const piped = hasBash ? [bash, "--norc", "-c", launcher, "bash"] : [];
  const path = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;
  if (options.sandbox === false) {
    const env = { PATH: process.env.PATH ?? path, HOME: homedir(), LANG: "C.UTF-8", ...options.env };
    return { argv: [...piped, ...shell], env };
  }
  const bwrap = findBubblewrap(options.root);
  if (bwrap === undefined) throw notStarted("bwrap is not on PATH");
  // As arguments, the variables would show in ps. As bwrap's environment, they would apply outside the sandbox.
  const confinement = bubblewrapOptions(options, { PATH: path, HOME: "/tmp", LANG: "C.UTF-8", ...options.env });
  if (confinement.some((option) => option.includes("\0"))) throw notStarted("an option holds a NUL character");
  return { argv: [...piped, bwrap, "--args", "4", ...shell], env: {}, extra: `${confinement.join("\0")}\0` };
}

function notStarted(reason: string): ToolError {
  return new ToolError(`The command did not start: ${reason.replace(/\.$/, "")}.`);
}
