import { type InterruptRow, isRecord, parseJson, type RunRow, type SessionRow, type Store } from "@agent/contracts";

// Whose an index row is. A store need not keep the `user` of a row, so the JSON of a run's row says it too. Nothing
// here throws for a row that is damaged: it is then nobody's.

/** The id of the run's user. */
export function userOfRun(row: RunRow): string | undefined {
  return row.user ?? textAt(row.json, "info", "user");
}

/** The id of the user of the run that the interrupt holds up. */
export async function userOfInterrupt(store: Store, { json }: InterruptRow): Promise<string | undefined> {
  const id = textAt(json, "interrupt", "rootRunId");
  const run = id === undefined ? undefined : await store.run(id);
  return run && userOfRun(run);
}

/** The id of the session's owner. */
export async function ownerOfSession(store: Store, { session, user }: SessionRow): Promise<string | undefined> {
  if (user !== undefined) return user;
  const [latest] = await store.runs({ session, limit: 1 });
  return latest && textAt(latest.json, "owner");
}

function textAt(json: string, ...path: string[]): string | undefined {
  const found = path.reduce((value: unknown, key) => (isRecord(value) ? value[key] : undefined), parseJson(json));
  return typeof found === "string" ? found : undefined;
}
