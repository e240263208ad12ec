import Database from "libsql";
import { describe, onTestFinished } from "vitest";
import { openStore } from "../open-store.ts";
import { describeOnPostgres } from "../postgres/postgres.fixture.ts";
import { scratch } from "../scratch.fixture.ts";

/**
 * Declares tests for SQLite and for PostgreSQL. `create` makes an empty database. It gives a `store` on it, `open` for
 * further ones, and `sql`, which changes it behind their backs.
 */
export function describeOnSqlStores(title, declare) {
  async function databaseAt(address, sql) {
    const open = async () => {
      const store = await openStore(address);
      onTestFinished(() => store.close());
      return store;
    };
    return { store: await open(), open, sql };
  }
  describe(`${title}, on SQLite`, () =>
    declare(() => {
      const file = scratch("belay.db");
      return databaseAt(`sqlite:${file}`, async (sql) => new Database(file, { timeout: 10_000 }).exec(sql));
    }));
  describeOnPostgres(`${title}, on PostgreSQL`, (postgres) =>
    declare(async () => {
      const url = await postgres.database();
      return databaseAt(url, (sql) => postgres.sql(url, `SET search_path = belay; ${sql}`));
    }),
  );
}

export const batch = (expectedSeq, events, more) => ({ expectedSeq, events, dueAt: null, ...more });
export const runRow = (id, session, more) => ({ id, session, status: "done", json: "{}", ...more });
