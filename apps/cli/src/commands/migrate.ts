import { dirname } from "node:path";
import { BelayError } from "@agent/contracts";
import { copySqlite, isPostgresAddress, sqlitePath } from "@agent/interface/host";
import { defaultStore, type Invocation } from "../invocation.ts";

/**
 * Copies a SQLite store into PostgreSQL. The config's store stands in for a missing --from or --to, so the command
 * works both before and after the config is changed.
 */
export async function migrate(invocation: Invocation, flags: { from?: string; to?: string }): Promise<void> {
  const store = flags.from !== undefined && flags.to !== undefined ? undefined : await invocation.store();
  const own = typeof store === "string" ? store : "";
  const to = flags.to ?? own;
  if (!isPostgresAddress(to))
    throw new BelayError("usage", "Name the database to copy into: belay migrate --to postgres://user@host/database");

  const named = flags.from?.replace(/^(?!sqlite:)/, "sqlite:");
  const from =
    named === undefined
      ? (sqlitePath(own, ".") ?? sqlitePath(defaultStore, dirname(invocation.configPath())))
      : sqlitePath(named, ".");
  // A PostgreSQL URL given as --from is refused here. Otherwise it would be reported as a missing file, password and
  // all.
  if (from === undefined || /postgres(ql)?:\/\//i.test(flags.from ?? ""))
    throw new BelayError("usage", "--from takes a SQLite file, as in sqlite:.belay/belay.db.");

  const copied = await copySqlite(from, to);
  const counts = ["sessions", "runs", "events", "memories"].map((name) => `${name}: ${copied.rows[name]}`).join(", ");
  const what = copied.wasThere
    ? `${copied.to} already holds a copy of ${from}`
    : `Copied ${from} to ${copied.to}, and verified the copy`;
  const next =
    "Set store to that database, and run nothing more on the file: a run that is unfinished in both could be made twice.";
  invocation.terminal.result({ from, ...copied }, `${what} (${counts}).\n${next}`);
}
