// Starts belay's processes on the config beside this file, and acts as their client.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const range = (count, from = 0) => Array.from({ length: count }, (_, at) => from + at);

/** `store` is SQLite unless it is given, and `heapMb` is each process's heap limit. The other settings are the config's. */
export function service({ store, config = here("belay.config.mjs"), heapMb, ...settings }) {
  const folder = mkdtempSync(join(tmpdir(), "belay-bench-"));
  const attemptsFile = join(folder, "attempts.txt");
  const children = [];
  writeFileSync(attemptsFile, "");
  const attempts = () => readFileSync(attemptsFile, "utf8").split("\n").slice(0, -1).map(Number);

  return {
    folder,
    attempts,
    /** Resolves once it is ready, to the process with any `url`. */
    async start(args, changes) {
      const flags = ["--json", "--config", config, "--store", store ?? `sqlite:${join(folder, "belay.db")}`];
      const child = fork(here("../../dist/belay.js"), [...args, ...flags], {
        execArgv: ["--expose-gc", "--no-deprecation", ...(heapMb ? [`--max-old-space-size=${heapMb}`] : [])],
        stdio: ["ignore", "pipe", process.env.BELAY_DEBUG ? "inherit" : "ignore", "ipc"],
        env: { PATH: process.env.PATH, BENCH: JSON.stringify({ attemptsFile, atOnce: 100, ...settings, ...changes }) },
      });
      children.push(child);
      const { url, error } = JSON.parse((await once(child.stdout, "data"))[0]);
      if (error) throw new Error(error.message);
      return Object.assign(child, { url });
    },
    /** Of these invoices, how many have no attempt in the log, and how many attempts were repeats. */
    audit(invoices) {
      const all = attempts();
      const paid = new Set(all);
      return { unpaid: invoices.filter((invoice) => !paid.has(invoice)).length, repeated: all.length - paid.size };
    },
    async stop() {
      await Promise.all(children.map((child) => child.kill("SIGKILL") && once(child, "exit")));
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export async function api({ url }, path, body) {
  const response = await fetch(url + path, body && { method: "POST", body: JSON.stringify(body) });
  const json = await response.json();
  if (!response.ok) throw Object.assign(new Error(json.error.message), json.error);
  return json;
}

export const startRun = (server, invoice) =>
  api(server, "/v1/runs", { agent: "payer", input: String(invoice), runId: `run-${invoice}` });

/** How many of these invoices' runs are not done with the right answer, once none is going on or `patienceMs` have passed. */
export async function countLost(server, invoices, patienceMs = 120_000) {
  const isBusy = async (status) => (await api(server, `/v1/runs?limit=1&status=${status}`)).items.length > 0;
  for (const until = Date.now() + patienceMs; Date.now() < until; await sleep(100))
    if (
      !(await isBusy("queued")) &&
      !(await isBusy("running")) &&
      !(await isBusy("paused")) &&
      !(await isBusy("running"))
    )
      break;
  const outputs = new Map();
  for (let after = ""; after !== null; ) {
    const { items, nextCursor } = await api(server, `/v1/runs?limit=200&status=done&cursor=${after}`);
    for (const { runId, output } of items) outputs.set(runId, output);
    after = nextCursor;
  }
  return invoices.filter((invoice) => !outputs.get(`run-${invoice}`)?.includes(` ${invoice} `)).length;
}
