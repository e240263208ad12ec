// What one contender performs on: its processes, servers and databases, all gone once the stage is disposed of.
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startChild } from "./child.mjs";
import { serveModel } from "./model-server.mjs";

let children = 0;

/** Throws unless the counts are as expected, so that a contender cannot win by doing less. */
export function check(found, expected) {
  for (const [what, count] of Object.entries(expected))
    if (found[what] !== count) throw new Error(`${what}: ${found[what]}, and not ${count}`);
}

export function createStage({ name, module, mode, isDurable, profile }) {
  const folder = mkdtempSync(join(tmpdir(), "belay-bench-"));
  const cleanUps = [() => rmSync(folder, { recursive: true, force: true })];

  return {
    start({ worker = new URL("worker.mjs", import.meta.url), flags = [] } = {}) {
      const file = `${name}-${process.pid}-${++children}.cpuprofile`;
      const profiling = profile ? ["--cpu-prof", `--cpu-prof-dir=${profile}`, `--cpu-prof-name=${file}`] : [];
      const child = startChild(worker, { cwd: folder, execArgv: [...flags, ...profiling] });
      cleanUps.push(child.stop);
      return child;
    },

    /** Opens the contender in `child`, against a new server that follows `script`. */
    async open(child, script, { database = "runs", ...setup } = {}) {
      const { baseUrl, seen, close } = await serveModel(script);
      cleanUps.push(close);
      const { steps, resultBytes, deltas, together } = script;
      const file = isDurable ? join(folder, `${database}.db`) : undefined;
      await child.call("open", { module, baseUrl, file, resultBytes, deltas, ...mode, ...setup });
      return {
        seen,
        async measure(runs) {
          const before = seen.requests;
          const sample = await child.call("measure", { runs, isConcurrent: together !== undefined });
          check(
            { ...sample, requests: seen.requests - before, "flawed requests": seen.flawed },
            { "flawed requests": 0, requests: runs * steps, calls: runs * (steps - 1), answered: runs },
          );
          return sample;
        },
      };
    },

    /** Of the database and whatever log is left beside it. */
    bytesOf: (database = "runs") =>
      readdirSync(folder)
        .filter((file) => file === `${database}.db` || file === `${database}.db-wal`)
        .reduce((sum, file) => sum + statSync(join(folder, file)).size, 0),

    async dispose() {
      for (const cleanUp of cleanUps.toReversed()) await cleanUp();
    },
  };
}

export async function onStage(contender, perform) {
  const stage = createStage(contender);
  try {
    return await perform(stage);
  } finally {
    await stage.dispose();
  }
}
