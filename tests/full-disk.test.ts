import { execFileSync, spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually, refunding, shopProject } from "./project.fixture.ts";

const hasPrlimit = spawnSync("prlimit", ["--version"]).status === 0;

/** A limit on the size of a process's files makes its writes fail as they would on a full disk. */
const limitFiles = ({ pid }, size) => execFileSync("prlimit", ["--pid", String(pid), `--fsize=${size}:`]);

it.runIf(hasPrlimit)("keeps the result of a write that ends while the disk is full, and refuses new runs", async () => {
  const shop = await shopProject(refunding);
  const flag = join(shop.folder, "hang-refund");
  writeFileSync(flag, "");
  const server = await shop.stay(["serve", "--port", "0"]);
  const refund = { agent: "shop", input: "Refund it" };
  const waiting = server.api("/v1/runs?wait=true", refund);
  await eventually(() => expect(shop.read("ledger.txt")).toBe("look refund "));

  limitFiles(server.child, 4096);
  rmSync(flag);
  await eventually(() => expect(server.output.stderr).toContain("the store is failing"));
  expect(await server.api("/v1/runs", refund)).toEqual({ error: expect.objectContaining({ code: "store_full" }) });
  limitFiles(server.child, "unlimited");

  const { runId } = await waiting;
  const done = { runId, status: "done", output: "Result: refund done" };
  await eventually(async () => expect(await server.api(`/v1/runs/${runId}`)).toMatchObject(done));
  expect(await server.api("/v1/runs")).toMatchObject({ items: [{ runId }] });
  expect(shop.read("ledger.txt")).toBe("look refund ");
});
