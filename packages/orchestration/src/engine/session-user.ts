import { BelayError, type Store, type User } from "@agent/contracts";
import type { SessionState } from "../core/state.ts";
import { runRows } from "../journal/pages.ts";
import { userOfRun } from "../journal/row-users.ts";

// A consolidation reads all that a session's runs were told, so it must be clear whose memories come of it.

/** The ids of the users who have a run in the session. */
export async function usersIn(store: Store, session: string): Promise<Set<string>> {
  const ids = new Set<string>();
  for await (const row of runRows(store, { session })) {
    const user = userOfRun(row);
    if (user !== undefined) ids.add(user);
  }
  return ids;
}

/** The session's only user, if it has any. `stored` is what `usersIn` found, and `state` has any runs since then. */
export function onlyUser(session: string, stored: ReadonlySet<string>, state: SessionState): User | undefined {
  const recent = state.runs.flatMap(({ user }) => user ?? []);
  const [id, another] = new Set([...stored, ...recent.map((user) => user.id)]);
  if (another !== undefined) {
    const message = `Session "${session}" has runs of several users, so one user's memories could come from another's words. Store its facts with runtime.memory instead.`;
    throw new BelayError("invalid_input", message);
  }
  return recent.at(-1) ?? (id === undefined ? undefined : { id });
}
