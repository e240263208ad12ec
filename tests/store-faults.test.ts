import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { describeOnPostgres } from "../packages/infra/src/postgres/postgres.fixture.ts";
import { eventually, refunding, shopProject } from "./project.fixture.ts";

const serve = ["serve", "--port", "0"];
const hasPrlimit = spawnSync("prlimit", ["--version"]).status === 0;

it.skipIf(!hasPrlimit)("is unhealthy for as long as its disk is full, and recovers with no traffic", async () => {
  const server = await (await shopProject(refunding)).stay(serve);
  const limitFiles = (size) => execFileSync("prlimit", ["--pid", `${server.child.pid}`, `--fsize=${size}:`]);
  const health = async () => {
    const response = await fetch(`${server.url}/healthz`);
    return `${response.status} ${(await response.json()).status}`;
  };
  expect(await health()).toBe("200 ok");
  limitFiles(4_096);
  expect([await health(), await health()]).toEqual(Array(2).fill("503 store_unwritable"));
  limitFiles("unlimited");
  expect(await health()).toBe("200 ok");
});

it("takes over from a killed server whose clock was an hour ahead, and erases the session on deleting it", async () => {
  const shop = await shopProject(refunding);
  const flag = join(shop.folder, "hang-look");
  writeFileSync(flag, "");
  const ahead = "--import=data:text/javascript,Date.now=(now=>()=>now()+36e5)(Date.now)";
  const first = await shop.stay(serve, { env: { NODE_OPTIONS: ahead } });
  await first.api("/v1/runs", { agent: "shop", input: "Refund zqxwvu", runId: "r", session: "s" });
  await eventually(() => expect(shop.read("ledger.txt")).toContain("look"));
  first.child.kill("SIGKILL");
  await first.ended;
  rmSync(flag);

  const next = await shop.stay(serve);
  await eventually(async () => expect(await next.api("/v1/runs/r")).toMatchObject({ status: "done" }));
  expect((await fetch(`${next.url}/v1/sessions/s`, { method: "DELETE" })).status).toBe(204);
  next.child.kill("SIGTERM");
  await next.ended;
  const files = readdirSync(join(shop.folder, ".belay"));
  expect(files).toContain("belay.db");
  expect(files.filter((name) => shop.read(`.belay/${name}`).includes("zqxwvu"))).toEqual([]);
});

describeOnPostgres("a worker", (postgres) => {
  it("is unhealthy while its database is read-only, and recovers with no traffic", async () => {
    const url = await postgres.database();
    const worker = await (await shopProject(refunding)).stay(["worker", "--port", "0", "--store", url]);
    const setReadOnly = async (value) => {
      await postgres.sql(url, `ALTER SYSTEM SET default_transaction_read_only = ${value}`);
      await postgres.sql(url, "SELECT pg_reload_conf()");
    };
    expect(await worker.api("/healthz")).toEqual({ status: "ok" });
    await setReadOnly("on");
    await eventually(async () => expect(await worker.api("/healthz")).toEqual({ status: "store_unwritable" }));
    await setReadOnly("off");
    await eventually(async () => expect(await worker.api("/healthz")).toEqual({ status: "ok" }));
  });
});
