import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { constants, homedir } from "node:os";
import { dirname } from "node:path";
import type { Readable, Writable } from "node:stream";
import { ToolError } from "@agent/contracts";
import { signalGroup, signalProcess } from "../../signal-group.ts";
import { bubblewrapOptions, type Confinement, findBubblewrap } from "./bubblewrap.ts";
import { HeadAndTail } from "./head-and-tail.ts";

export type CommandOptions = Confinement & {
  timeoutMs: number;
  maxOutputChars: number;
  env?: Readonly<Record<string, string>>;
  /** With `false`, the command is not confined, and `root` is only its working folder. */
  sandbox?: boolean;
};

/** `exitCode` is null if the timeout or the signal stopped it. `output` has both streams, in the order written. */
export type CommandResult = { exitCode: number | null; output: string; timedOut: boolean };

const bash = "/bin/bash";
// A bash script that runs before the command. It closes the descriptors that Node inherited and passed on, which would
// reach outside the sandbox. It also puts a real pipe on the output: Node's pipes are sockets, on which "> /dev/stderr"
// fails.
const launcher = `for fd in /dev/fd/*; do fd=\${fd##*/}; [[ $fd == [0-5] || $fd == "*" ]] || eval "exec $fd>&-"; done
exec "$@" > >(exec /bin/cat 3>&- 4>&- 5>&-)`;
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
  const toBubblewrap = extra === undefined ? "ignore" : "pipe";
  const child = spawn(file, args, {
    cwd: options.root,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "pipe", toBubblewrap, toBubblewrap],
  });

  return new Promise((resolve, reject) => {
    child.on("error", (error) => reject(notStarted(existsSync(options.root) ? error.message : "its folder is gone")));
    const { pid } = child;
    if (pid === undefined) return;

    const output = new HeadAndTail(options.maxOutputChars);
    const launchErrors = new HeadAndTail(1_000);
    let hasStarted = false;
    /** The first process inside the sandbox, with which all the others die. */
    let sandboxPid: number | undefined;
    let stoppedBy: "timeout" | "signal" | undefined;
    let grace: NodeJS.Timeout | undefined;

    const killGroup = (): void => void signalGroup(pid, "SIGKILL");
    // Without the sandbox, a process can leave the group and hold the output open for ever, so the streams are closed
    // here.
    const closeStreams = (): void => {
      killGroup();
      for (const stream of child.stdio) stream?.destroy();
    };
    const startGracePeriod = (): void => {
      clearTimeout(deadline);
      signal?.removeEventListener("abort", abort);
      grace ??= setTimeout(() => setImmediate(closeStreams), graceMs);
    };
    const kill = (): void => {
      if (options.sandbox === false) killGroup();
      // A sandbox that has only just started does not yet die with bwrap, so it is killed itself, and bwrap then exits.
      else if (sandboxPid !== undefined && child.exitCode === null && child.signalCode === null)
        signalProcess(sandboxPid, "SIGKILL");
    };
    const stop = (reason: typeof stoppedBy): void => {
      stoppedBy = reason;
      kill();
      startGracePeriod();
    };
    const abort = (): void => stop("signal");
    const deadline = setTimeout(() => stop("timeout"), options.timeoutMs);
    signal?.addEventListener("abort", abort);
    process.on("exit", killGroup);

    child.stdout?.setEncoding("utf8").on("data", (text: string) => output.add(text));
    child.stderr?.setEncoding("utf8").on("data", (text: string) => launchErrors.add(text));
    (child.stdio[3] as Readable).on("data", () => {
      hasStarted = true;
    });
    (child.stdio.at(5) as Readable | null)?.on("data", (info: Buffer) => {
      const [, digits] = /"child-pid": (\d+)/.exec(info.toString()) ?? [];
      if (digits === undefined) return;
      sandboxPid ??= Number(digits);
      if (stoppedBy) kill();
    });
    // A broken pipe is ignored: if bwrap fails before it reads its arguments, its standard error says why.
    (child.stdio[4] as Writable | null)?.on("error", () => {}).end(extra);

    child.on("exit", startGracePeriod);
    child.on("close", (code, killedBy) => {
      clearTimeout(grace);
      process.off("exit", killGroup);
      killGroup();
      if (!hasStarted && !stoppedBy) return reject(notStarted(launchErrors.text().trim() || `exit code ${code}`));
      const exitCode = stoppedBy ? null : (code ?? 128 + (killedBy ? constants.signals[killedBy] : 0));
      resolve({ exitCode, output: output.text(), timedOut: stoppedBy === "timeout" });
    });
  });
}

/**
 * How to start a command. The command writes a byte to descriptor 3 as it starts. `extra` holds bwrap's arguments,
 * which the caller must write to descriptor 4. bwrap names the sandbox's first process on descriptor 5.
 */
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
  // The variables reach bwrap through a pipe. On its command line they would show in ps, and in its environment they
  // would apply outside the sandbox.
  const confinement = bubblewrapOptions(options, { PATH: path, HOME: "/tmp", LANG: "C.UTF-8", ...options.env });
  if (confinement.some((option) => option.includes("\0"))) throw notStarted("an option holds a NUL character");
  return {
    argv: [...piped, bwrap, "--args", "4", "--info-fd", "5", ...shell],
    env: {},
    extra: `${confinement.join("\0")}\0`,
  };
}

function notStarted(reason: string): ToolError {
  return new ToolError(`The command did not start: ${reason.replace(/\.$/, "")}.`);
}
