// What the overload benchmark does to the server's disk, clock and store.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import Database from "libsql";
import { range } from "../service/service.mjs";

const exec = promisify(execFile);
const command = fileURLToPath(new URL("../../dist/belay.js", import.meta.url));
const health = async ({ url }) => (await fetch(`${url}/healthz`)).status;

/** Makes the server's writes fail for five seconds. Tells whether its health said so, and then recovered. */
export async function fillDisk(server) {
  const limit = (bytes) => exec("prlimit", ["--pid", String(server.pid), `--fsize=${bytes}:`]);
  await limit(4096);
  await sleep(4_000);
  const during = await health(server);
  await sleep(1_000);
  await limit("unlimited");
  await sleep(10_000);
  return during === 503 && (await health(server)) === 200;
}

/** Cuts short a run's index row. */
export function damageRow(folder, runId) {
  const db = new Database(join(folder, "belay.db"));
  db.exec("PRAGMA busy_timeout = 10000");
  db.prepare("UPDATE runs SET json = substr(json, 1, 20) WHERE id = ?").run([runId]);
  db.close();
}

/** Runs a command on the server's store, and gives what it printed as JSON, whatever its exit code. */
export async function belay(folder, ...args) {
  const all = [command, ...args, "--json", "--store", `sqlite:${join(folder, "belay.db")}`];
  const { stdout } = await exec(process.execPath, all, { cwd: folder, maxBuffer: 1e8 }).catch((failure) => failure);
  const result = JSON.parse(stdout);
  if (result.error) throw new Error(result.error.message);
  return result;
}

/** Ingests 5 MB of text from another process, and forgets it all. */
export async function ingestAndForget(folder) {
  const sentence = (at) => `Part${at % 5_000} fits model${(at * 7) % 9_000} well.${at % 20 ? " " : "\n\n"}`;
  writeFileSync(join(folder, "manual.txt"), range(170_000).map(sentence).join(""));
  const [{ chunks }] = await belay(folder, "memory", "ingest", "manual.txt");
  const { forgotten } = await belay(folder, "memory", "forget", "--below", "1");
  if (forgotten !== chunks) throw new Error(`Of ${chunks} chunks, ${forgotten} were forgotten.`);
}
