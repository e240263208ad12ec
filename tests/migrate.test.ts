import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { agent, createRuntime, openStore } from "../dist/index.js";
import { scriptedModel } from "../dist/testing.js";
import { hasPgBouncer, startPgBouncer } from "../packages/infra/scripts/pgbouncer.mjs";
import { pairsEmbedder } from "../packages/infra/src/memory/memory.fixture.ts";
import { describeOnPostgres } from "../packages/infra/src/postgres/postgres.fixture.ts";
import { eventually, refunding, shopProject } from "./project.fixture.ts";

async function runtimeOn(store, embedding = pairsEmbedder) {
  const runtime = await createRuntime({
    agents: [agent({ name: "a", model: scriptedModel(() => "订单 \0\ud83d") })],
    store,
    memory: { embedding },
    sweepMs: false,
  });
  onTestFinished(() => runtime.close());
  return runtime;
}

describeOnPostgres("belay migrate", (postgres) => {
  /** A project whose SQLite store has a paused run. */
  async function paused() {
    const shop = await shopProject(refunding, "approvals: { refund: true }");
    const { value } = await shop.json("run", "Refund it", "--run-id", "r");
    return {
      ...shop,
      interrupt: value.interrupts[0].id,
      file: `sqlite:${join(shop.folder, ".belay/belay.db")}`,
      to: await postgres.database(),
    };
  }

  it.skipIf(!hasPgBouncer)("copies through PgBouncer, where the paused run goes on", async () => {
    const { json, interrupt, to } = await paused();
    const bouncer = await startPgBouncer(postgres);
    onTestFinished(() => bouncer.remove());
    expect(await json("migrate", "--to", bouncer.through(to))).toMatchObject({ code: 0, value: { rows: { runs: 1 } } });
    expect((await json("approve", interrupt, "--store", bouncer.through(to))).value.output).toBe("Result: refund done");
  });

  it("copies runs, a pause and memories, which go on there, and is harmless to repeat", async () => {
    const { json, read, interrupt, file, to } = await paused();
    const before = await runtimeOn(file);
    for (let n = 0; n < 60; n++)
      await (await before.start("a", `Input ${n}`, { scope: "u", session: `s${n % 7}` })).outcome();
    for (const text of ["Runs a marathon.", "用户养了一只猫"]) await before.memory("u").store({ text, key: text[0] });
    const all = async (runtime) => [
      await runtime.runs(),
      await runtime.sessions(),
      await runtime.interrupts(),
      await runtime.history("s3"),
    ];
    const expected = await all(before);
    const store = await openStore(file);
    const events = (await store.sessions({ limit: 100 })).reduce((sum, { seq }) => sum + seq, 0);
    await store.append("note\tk", { expectedSeq: 0, events: ['{"note":[]}'], dueAt: null });
    await store.close();

    expect(await json("migrate", "--to", to)).toMatchObject({
      code: 0,
      value: { wasThere: false, rows: { sessions: 8, events, runs: 61, memories: 2, memory_vectors: 2 } },
    });
    expect(await json("migrate", "--store", to)).toMatchObject({ code: 0, value: { wasThere: true } });

    const embedded = [];
    const after = await runtimeOn(to, {
      ...pairsEmbedder,
      embed: (texts) => embedded.push(...texts) && pairsEmbedder.embed(texts),
    });
    expect(await all(after)).toEqual(expected);
    const best = async (query) => (await after.memory("u").search(query))[0].text;
    expect([await best("arathonist"), await best("猫"), embedded]).toEqual([
      "Runs a marathon.",
      "用户养了一只猫",
      ["arathonist", "猫"],
    ]);
    await after.memory("u").store("A new one.");
    expect((await (await after.start("a", "New")).outcome()).status).toBe("done");
    expect([(await json("approve", interrupt, "--store", to)).value.output, read("ledger.txt")]).toEqual([
      "Result: refund done",
      "look refund ",
    ]);
  });

  it("keeps nothing of a copy that differs", async () => {
    const { json, to } = await paused();
    await (await openStore(to)).close();
    await postgres.sql(
      to,
      `CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.json := NEW.json || '' ''; RETURN NEW; END';
       CREATE TRIGGER spoil BEFORE INSERT ON belay.runs FOR EACH ROW EXECUTE FUNCTION spoil()`,
    );
    expect((await json("migrate", "--to", to)).value.error.message).toContain("runs differs");
    expect(await postgres.sql(to, "SELECT count(*) FROM belay.events")).toBe("0");
  });

  it("refuses a database in use, a missing file, no target, and a store with a run going on", async () => {
    const { belay, folder, read, interrupt, to } = await paused();
    const refused = async (args, words) =>
      expect(await belay(["migrate", ...args])).toMatchObject({ stdout: "", stderr: expect.stringContaining(words) });
    const other = await belay(["run", "Refund it", "--store", to]);
    expect([other.code, other.stderr + other.stdout]).toEqual([
      3,
      expect.stringContaining("--store postgres://belay@127.0.0.1"),
    ]);
    await refused(["--to", to], "already holds other sessions");
    await refused(["--to", to, "--from", "absent.db"], "There is no store at");
    await refused(["--to", to, "--from", `"${to}"`], "--from takes a SQLite file");
    await refused([], "--to postgres://");
    writeFileSync(join(folder, "hang-refund"), "");
    void belay(["approve", interrupt]);
    await eventually(() => expect(read("ledger.txt")).toContain("refund"));
    await refused(["--to", await postgres.database()], "A run is going on");
  });
});
