import type { Terminal } from "../terminal.ts";

const width = 24;

/** A progress bar that is redrawn in place on a terminal. Elsewhere it prints a line at every tenth of the work. */
export function progressBar(
  terminal: Terminal,
  label: string,
): (progress: { done: number; failed: number; total: number }) => void {
  let shown = 0;
  return ({ done, failed, total }) => {
    const filled = Math.floor((done / total) * width);
    const line = `[${"#".repeat(filled)}${"-".repeat(width - filled)}] ${done}/${total} ${label}, ${failed} failed`;
    const tenth = Math.floor((done / total) * 10);
    if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === total ? "\n" : ""}`);
    else if (tenth > shown) terminal.progress(line);
    shown = tenth;
  };
}
