import { describe, expect, it, onTestFinished } from "vitest";
import { hasPgBouncer, startPgBouncer } from "../../../scripts/pgbouncer.mjs";
import { openStore } from "../../open-store.ts";
import { scratch } from "../../scratch.fixture.ts";
import { readAddress } from "../address.ts";
import { opened, useWholeCluster } from "../cluster.fixture.ts";
import { copySqlite } from "../copy-sqlite.ts";
import { Database, withClient } from "../database.ts";
import { describeOnPostgres } from "../postgres.fixture.ts";
import { targetOf } from "./target.ts";

describeOnPostgres("a pooler", (postgres) => {
  async function pooled(settings) {
    const bouncer = await startPgBouncer(postgres, settings);
    onTestFinished(() => bouncer.remove());
    const direct = await postgres.database();
    return { direct, url: bouncer.through(direct) };
  }

  describe.skipIf(!hasPgBouncer)("(needs PgBouncer)", () => {
    it.each([
      ["with its defaults", ""],
      ["that drops startup parameters", "ignore_startup_parameters = options,idle_in_transaction_session_timeout"],
    ])("serves a whole cluster %s, with the settings in force", async (_, settings) => {
      const { url, direct } = await pooled(settings);
      await (await (await opened(direct)).cluster.queue({ concurrency: 0, onError() {} })).close();
      // Each write to these tables notes the timeout of the connection that makes it.
      await postgres.sql(
        direct,
        `CREATE TABLE public.seen (name text, timeout text);
         CREATE FUNCTION public.note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
           INSERT INTO public.seen VALUES (TG_TABLE_NAME, current_setting('idle_in_transaction_session_timeout'));
           RETURN NULL; END $$;
         ${["belay.sessions", "belay.memories", "belay_queue.job"]
           .map((table) => `CREATE TRIGGER note AFTER INSERT OR UPDATE ON ${table} EXECUTE FUNCTION public.note();`)
           .join("")}`,
      );
      await useWholeCluster(url);
      const seen = await postgres.sql(direct, "SELECT DISTINCT * FROM public.seen ORDER BY 1");
      expect(seen.split("\n")).toEqual(["job|5s", "memories|5s", "sessions|5s"]);
    });

    it("makes the schemas, and takes a copy from SQLite", async () => {
      const { url } = await pooled();
      const file = scratch("belay.db");
      const runs = [{ id: "r", session: "old", status: "done", json: "{}" }];
      await (await opened(`sqlite:${file}`)).append("old", { expectedSeq: 0, events: ["1"], dueAt: null, runs });
      expect(await copySqlite(file, url)).toMatchObject({ wasThere: false, rows: { events: 1 } });
      expect(await (await opened(url)).read("old", 0)).toEqual(["1"]);
      await useWholeCluster(url);
    });

    it("passes on the URL's timeouts, to a connection's first query", async () => {
      const target = targetOf(readAddress(`${(await pooled()).url}?statement_timeout=7000&lock_timeout=3000`));
      const db = new Database(target, 1);
      onTestFinished(() => db.close());
      const sql = `SELECT concat_ws(' ', current_setting('idle_in_transaction_session_timeout'),
        current_setting('statement_timeout'), current_setting('lock_timeout')) AS all`;
      expect(await db.query(sql)).toEqual([{ all: "5s 7s 3s" }]);
      expect(await withClient(target, (query) => query(sql))).toEqual([{ all: "1min 7s 3s" }]);
    });

    it.each(["pool_mode = transaction", "pool_mode = statement", "pool_mode = transaction\nserver_round_robin = 1"])(
      "is refused with %j, and its connections are left as they were",
      async (settings) => {
        const { url } = await pooled(settings);
        await expect(openStore(url)).rejects.toThrow(/transaction or statement mode.*pool_mode = session/);
        expect(await postgres.sql(url, "SHOW idle_in_transaction_session_timeout")).toBe("0");
      },
    );

    it.each([
      ["an option", (url) => `${url}?options=-c%20work_mem%3D8MB`, /unsupported.*ALTER ROLE/],
      ["the password", (url) => url.replace("4711", "4712"), /Check the user and the password/],
      ["the user", (url) => url.replace("//belay", "//other"), /Check the user and the password/],
      ["the database", (url) => url.replace(/db\d+$/, "absent"), /Create that database/],
    ])("gives the real cause, and does not try again, when it refuses %s", async (_, edit, message) => {
      const url = edit((await pooled()).url);
      const refusal = { code: "invalid_store", message: expect.stringMatching(message) };
      await expect(openStore(url)).rejects.toMatchObject(refusal);
      const db = new Database(targetOf(readAddress(url)), 1);
      onTestFinished(() => db.close());
      await expect(db.query("SELECT")).rejects.toMatchObject(refusal);
    });
  });
});
