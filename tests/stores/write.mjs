// Writes a sample of each stored format under a new name, as in: node tests/stores/write.mjs v2
import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import Database from "libsql";
import { createRuntime } from "../../dist/index.js";
import { startPostgres } from "../../packages/infra/scripts/postgres.mjs";
import { program } from "./agents.mjs";

const [name, store] = process.argv.slice(2);
const file = (ending) => fileURLToPath(new URL(`${name}.${ending}`, import.meta.url));

/** Fills the store, and is killed in the middle of two runs. */
async function fill() {
  let onHang;
  const runtime = await createRuntime({ ...program({ hang: () => new Promise(() => onHang()) }), store });
  const start = (runId, agent, input, more) => runtime.start(agent, input, { runId, session: runId, ...more });
  const run = async (...args) => (await start(...args)).outcome();
  await run("done", "shop", 'refund {"cents":5}', { scope: "acme", user: { id: "ann" }, data: { plan: "gold" } });
  await run("long", "shop", 'look {"lines":4000}');
  await run("failed", "shop", 'look {"lines":1}', { limits: { steps: 1 } });
  await run("approval", "shop", 'refund {"cents":500}');
  await run("question", "shop", 'ask_person {"question":"Which order?"}');
  await run("child", "boss", `shop ${JSON.stringify({ task: 'refund {"cents":600}' })}`);
  await run("flow", "batch", 'refund {"cents":700}');
  await runtime.memory("acme").store({ text: "Likes sailing.", key: "hobby", importance: 0.9 });
  await runtime.memory("acme").store("住在上海");
  writeFileSync(file("json"), JSON.stringify(await runtime.export("done")));
  for (const [runId, input] of Object.entries({ write: 'refund {"cents":13}', read: 'look {"lines":13}' })) {
    await new Promise((resolve) => {
      onHang = resolve;
      void start(runId, "shop", input);
    });
  }
  await start("queued", "shop", "Hello", { session: "read" });
  process.kill(process.pid, "SIGKILL");
}

if (store) await fill();
else if (!name || existsSync(file("db"))) throw new Error("Give a name that has no sample yet.");
else {
  const postgres = await startPostgres();
  const url = await postgres.database();
  for (const address of [url, `sqlite:${file("tmp")}`])
    spawnSync(process.execPath, [process.argv[1], name, address], { stdio: "inherit" });
  writeFileSync(file("sql"), await postgres.dump(url));
  await postgres.remove();
  new Database(file("tmp")).prepare("VACUUM INTO ?").run([file("db")]);
  for (const ending of ["tmp", "tmp-wal", "tmp-shm"]) rmSync(file(ending), { force: true });
}
