import Database from "libsql";
import { describe, onTestFinished } from "vitest";
import { openStore } from "../open-store.ts";
import { describeOnPostgres } from "../postgres/postgres.fixture.ts";
import { scratch } from "../scratch.fixture.ts";

/**
 * Declares tests for SQLite and for PostgreSQL. `create` makes an empty database. It gives a `store` on it, `open` for
 * further ones, `sql`, which changes it behind their backs, and `count`, which counts the rows that follow a FROM.
 */
export function describeOnSqlStores(title, declare) {
  async function databaseAt(address, sql, count) {
    const open = async () => {
      const store = await openStore(address);
      onTestFinished(() => store.close());
      return store;
    };
    return { store: await open(), open, sql, count };
  }
  describe(`${title}, on SQLite`, () =>
    declare(() => {
      const file = scratch("belay.db");
      const raw = () => new Database(file, { timeout: 10_000 });
      const count = async (from) => raw().prepare(`SELECT count(*) AS count FROM ${from}`).get().count;
      return databaseAt(`sqlite:${file}`, async (sql) => raw().exec(sql), count);
    }));
  describeOnPostgres(`${title}, on PostgreSQL`, (postgres) =>
    declare(async () => {
      const url = await postgres.database();
      const count = async (from) => Number(await postgres.sql(url, `SELECT count(*) FROM belay.${from}`));
      return databaseAt(url, (sql) => postgres.sql(url, `SET search_path = belay; ${sql}`), count);
    }),
  );
}

export const batch = (expectedSeq, events, more) => ({ expectedSeq, events, dueAt: null, ...more });
export const runRow = (id, session, more) => ({ id, session, status: "done", json: "{}", ...more });
