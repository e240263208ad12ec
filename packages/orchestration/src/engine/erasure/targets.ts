import { isRecord, parseJson, type RunRow, type Store } from "@agent/contracts";
import { interruptRows, runRows, sessionRows } from "../../journal/pages.ts";
import { userOfRun } from "../../journal/row-users.ts";

// Which sessions an erasure removes. They are found by the index, so a session need not be readable to be erased.

/** A scope, a user within it, or a user whose runs have no scope. `forks` are further sessions to remove. */
export type Target = ({ scope: string; user?: string } | { scope?: undefined; user: string }) & { forks?: string[] };

/**
 * The sessions of the scope, or those that the user owns or has a run in. One can come more than once. Rows of every
 * kind are read, since a damaged store may have lost some.
 */
export async function* sessionsOf(store: Store, { scope, user, forks = [] }: Target): AsyncGenerator<string> {
  for (const fork of forks) if (await store.head(fork)) yield fork;
  const lists = [sessionRows, runRows, ...(user === undefined ? [interruptRows] : [])];
  for (const list of lists) {
    // A query that has no scope lists every scope's rows.
    for await (const row of list(store, { scope, user })) if (isInScope(row, scope)) yield row.session;
  }
}

/**
 * The forks that hold a copy of what the user said, and are not the user's own: those of another's run in a session
 * that the user shares, and their forks in turn. They can be found only while the session that they came from exists.
 */
export async function forksByOthers(store: Store, target: Target): Promise<string[]> {
  const { scope, user } = target;
  if (user === undefined) return [];
  const [seen, forks] = [new Set<string>(), [] as string[]];
  /** The runs whose forks are wanted, and their users. A fork has the user of the run that it came from. */
  const [sources, users] = [new Set<unknown>(), new Set<string | undefined>()];
  const addRunsOf = async (session: string): Promise<void> => {
    seen.add(session);
    for await (const row of runRows(store, { session })) {
      sources.add(row.id);
      if (userOfRun(row) !== user) users.add(userOfRun(row));
    }
  };
  for await (const session of sessionsOf(store, target)) if (!seen.has(session)) await addRunsOf(session);

  for (let known = -1; known < forks.length; ) {
    known = forks.length;
    for (const owner of users) {
      for await (const row of sessionRows(store, { scope, user: owner })) {
        if (seen.has(row.session) || !isInScope(row, scope) || !sources.has(await forkedRun(store, row.session)))
          continue;
        forks.push(row.session);
        await addRunsOf(row.session);
      }
    }
  }
  return forks;
}

function isInScope(row: Pick<RunRow, "scope">, scope: string | undefined): boolean {
  return (row.scope ?? undefined) === scope;
}

/** The id of the top-level run that a session was forked from, if any. A fork's first run is its second event. */
async function forkedRun(store: Store, session: string): Promise<unknown> {
  const [text = ""] = await store.read(session, 1, 1);
  const event = parseJson(text);
  return isRecord(event) && isRecord(event.fork) ? (event.fork.rootRunId ?? event.fork.runId) : undefined;
}
