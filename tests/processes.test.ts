import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, it, onTestFinished } from "vitest";
import { eventually, launch, refunding, root, shopProject } from "./project.fixture.ts";

/** Starts run "r", and resolves once it is inside the tool. */
async function inside(tool) {
  const shop = await shopProject(refunding);
  const flag = join(shop.folder, `hang-${tool}`);
  writeFileSync(flag, "");
  const first = shop.belay(["run", "refund it", "--run-id", "r", "--session", "s"]);
  await eventually(() => expect(shop.read("ledger.txt")).toContain(tool));
  return { ...shop, first, release: () => rmSync(flag) };
}

it("after SIGKILL in a write, pauses as unknown, and resolve ends the run with one refund", async () => {
  const { first, release, json, belay, read, requests } = await inside("refund");
  first.child.kill("SIGKILL");
  expect((await first).code).toBe("SIGKILL");
  release();

  const { code, value } = await json("resume", "r");
  expect([code, value.status, value.interrupts[0].kind]).toEqual([3, "paused", "unknown-outcome"]);
  const { id } = value.interrupts[0];
  expect((await belay(["pending"])).stdout).toContain(`belay resolve ${id} --happened`);
  const resolved = await belay(["resolve", id, "--happened", "--output", "receipt 9", "--by", "ops"]);
  expect([resolved.code, resolved.stdout]).toEqual([0, "Result: receipt 9\n"]);
  expect([read("ledger.txt"), requests.length]).toEqual(["look refund ", 3]);
  expect((await belay(["show", "r"])).stdout).toMatch(
    /→ refund[\s\S]*answered "happened" by ops[\s\S]*taken over[\s\S]*paused[\s\S]*done/,
  );
  expect(await json("resolve", id, "--not-happened")).toMatchObject({
    code: 1,
    value: { error: { code: "already_answered" } },
  });
});

it("points out a run that was cut off, and the question that it leaves, to whoever speaks next", async () => {
  const { first, belay } = await inside("refund");
  first.child.kill("SIGKILL");
  await eventually(async () => expect((await belay(["pending"])).stderr).toContain("belay resume r"));
  const { code, stderr } = await belay(["run", "hello", "--session", "s"]);
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/Run r \("refund it"\) is unfinished[\s\S]*Run r is waiting for you: refund/),
  ]);
});

it("after SIGKILL in a read, simply goes on", async () => {
  const { first, release, json, read, requests } = await inside("look");
  first.child.kill("SIGKILL");
  await first;
  release();
  expect(await json("resume", "r")).toMatchObject({ code: 0, value: { output: "Result: refund done" } });
  expect([read("ledger.txt"), requests.length]).toEqual(["look look refund ", 3]);
});

it("follows a run that a live process holds, for longer than a lease lasts", async () => {
  const { first, release, belay, read, folder } = await inside("refund");
  const follower = belay(["resume", "r"]);
  await eventually(() => expect(follower.output.stderr).toContain("run r"));
  const db = new Database(join(folder, ".belay/belay.db"), { timeout: 30_000 });
  onTestFinished(() => void db.close());
  const leaseEnd = () => db.prepare("SELECT lease_until FROM sessions").get().lease_until;
  const firstEnd = leaseEnd();
  // A lease lasts three seconds, so the holder has by then renewed it past the end of the one that the follower saw.
  await eventually(() => expect(leaseEnd()).toBeGreaterThan(firstEnd + 4_000));
  release();
  expect(await follower).toMatchObject({ code: 0, stdout: "Result: refund done\n" });
  expect([(await first).code, read("ledger.txt")]).toEqual([0, "look refund "]);
});

it.each([
  ["SIGINT", 130, "cancelled"],
  ["SIGTERM", 143, "running"],
])("on %s lets a started write finish", async (signal, code, status) => {
  const { first, release, json, read } = await inside("refund");
  first.child.kill(signal);
  await eventually(() => expect(read("signals.txt")).toBe(signal));
  release();
  expect((await first).code).toBe(code);
  const { value } = await json("show", "r");
  expect([value.status, value.events.findLast(({ type }) => type.startsWith("tool.")).data.output]).toEqual([
    status,
    "refund done",
  ]);
});

it("on Ctrl-C stops the model, and leaves a session that goes on", async () => {
  const { belay, requests } = await shopProject((messages) => (messages.length === 1 ? undefined : "Here again."));
  const first = belay(["run", "one", "--session", "s", "--json"]);
  await eventually(() => expect(requests).toHaveLength(1));
  first.child.kill("SIGINT");
  const { code, stdout } = await first;
  expect([code, JSON.parse(stdout).status]).toEqual([130, "cancelled"]);
  expect(await belay(["run", "two", "--session", "s"])).toMatchObject({ code: 0, stdout: "Here again.\n" });
});

it("cancels from another process", async () => {
  const { first, belay } = await inside("look");
  expect(await belay(["cancel", "r"])).toMatchObject({ code: 0, stdout: "Run r is cancelled.\n" });
  expect((await first).code).toBe(130);
});

it("lets several processes create one store and speak in one session without interleaving", async () => {
  const { belay, requests } = await shopProject((messages) => `re ${messages.at(-1).content}`);
  const inputs = [..."abcdef"];
  const results = await Promise.all(inputs.map((input) => belay(["run", input, "--session", "s"])));
  expect(results.map(({ code, stdout }) => [code, stdout])).toEqual(inputs.map((input) => [0, `re ${input}\n`]));
  expect(
    requests
      .at(-1)
      .map(({ role }) => role[0])
      .join(""),
  ).toBe("uauauauauau");
});

it.skipIf(process.platform === "win32")("when the disk fills, says so, and loses nothing that was stored", async () => {
  const { folder, belay, json, read } = await shopProject((messages) =>
    messages.length < 5 ? refunding(messages) : "x".repeat(2_000_000),
  );
  const command = [process.execPath, join(root, "dist/belay.js"), "run", "go", "--run-id", "r"];
  const full = await launch("sh", ["-c", 'ulimit -f 2000; exec "$@"', "sh", ...command], { cwd: folder });
  expect(full.code).toBe(1);
  expect(full.stderr).toMatch(/belay: Cannot write to .*belay.db.*Free some space/);
  expect(full.stderr).not.toMatch(/\n\s+at /);
  expect((await belay(["runs"])).stdout).toMatch(/^r +running/m);
  expect((await json("resume", "r")).value.output).toHaveLength(2_000_000);
  expect(read("ledger.txt")).toBe("look refund ");
});
