/** Sends a signal to the process group that `pid` leads. False if it could not, as when the group has already ended. */
export function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}
