import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { signalGroup } from "../signal-group.ts";

export type ProcessTree = {
  child: ChildProcessWithoutNullStreams;
  /** Ends the child and all that it started: by closing its input, then by SIGTERM, then by SIGKILL. Never rejects. */
  end(): Promise<void>;
};

const isWindows = process.platform === "win32";
const graceMs = 1000;

/** Starts a process that neither keeps this one alive nor outlives it. */
export function startTree(
  command: string,
  args: readonly string[],
  options: { cwd: string; env: Record<string, string> },
): ProcessTree {
  // Node by itself cannot start a .cmd file, which is what npx is on Windows.
  const start: typeof spawn = isWindows ? createRequire(import.meta.url)("cross-spawn") : spawn;
  // The child gets a process group of its own, so that one signal also reaches whatever a wrapper such as npx has
  // started.
  const child = start(command, args, { ...options, detached: !isWindows, windowsHide: true });
  const { pid } = child;
  if (pid === undefined) return { child, end: async () => {} };
  unref(child);

  const isRunning = (): boolean =>
    isWindows ? child.exitCode === null && child.signalCode === null : signalGroup(pid, 0);
  const force = (): void => {
    if (!isWindows) signalGroup(pid, "SIGKILL");
    else if (isRunning()) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
  };
  const cancelKillOnExit = killOnExit(pid, force);
  const end = async (): Promise<void> => {
    for (const step of [() => child.stdin.end(), () => isWindows || signalGroup(pid, "SIGTERM"), force]) {
      if (!isRunning()) break;
      step();
      for (let waited = 0; waited < graceMs && isRunning(); waited += 10) await sleep(10);
    }
    cancelKillOnExit();
  };
  let ending: Promise<void> | undefined;
  return { child, end: () => (ending ??= end()) };
}

/**
 * Arranges for the process group to end when this process does, and returns a function that cancels the arrangement. No
 * handler runs here after a fatal signal, so a separate shell does the killing: it waits on a pipe that the system
 * closes when this process dies. Where there is no shell, an exit handler is used instead.
 */
function killOnExit(pid: number, force: () => void): () => void {
  const script = 'read _; sleep 1; kill -s TERM -- "-$1" || exit; sleep 1; kill -s KILL -- "-$1"';
  const shell = isWindows
    ? undefined
    : spawn("/bin/sh", ["-c", script, "belay-mcp-guard", String(pid)], {
        detached: true,
        stdio: ["pipe", "ignore", "ignore"],
        env: { PATH: process.env.PATH },
      }).on("error", () => {});
  if (shell?.pid === undefined) {
    process.on("exit", force);
    return () => void process.off("exit", force);
  }
  unref(shell);
  return () => void shell.kill("SIGKILL");
}

function unref(child: ChildProcess): void {
  child.unref();
  for (const pipe of child.stdio) (pipe as Socket | null)?.unref();
}
