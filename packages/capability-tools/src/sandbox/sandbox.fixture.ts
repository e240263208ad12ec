import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export const call = async (tool, input, signal = new AbortController().signal) => tool.execute(input, { signal });

export const skipsBubblewrap =
  process.env.BELAY_REQUIRE_SERVICES !== "1" &&
  spawnSync("bwrap", ["--unshare-all", "--unshare-user", "--disable-userns", "--ro-bind", "/", "/", "true"]).status !==
    0;

/** A folder with `work/` and these files, removed after the test. Any of them can be run. */
export function folders(files = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "belay 沙箱 ")));
  onTestFinished(() => rmSync(base, { recursive: true, force: true }));
  mkdirSync(join(base, "work"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(base, name)), { recursive: true });
    writeFileSync(join(base, name), content, { mode: 0o755 });
  }
  return { base, root: join(base, "work") };
}

/** A `sleep` that can be told from any other, and the number of processes that are that command. */
export function sleeper() {
  const seconds = `100.${Math.random().toString().slice(2)}`;
  const isIt = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8") === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  };
  return { sleep: `sleep ${seconds}`, count: () => readdirSync("/proc").filter(isIt).length };
}
