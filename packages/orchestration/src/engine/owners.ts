import { isRecord, parseJson, type Store } from "@agent/contracts";

/** The scope and the user's id of a session's first run. Undefined if its event is missing or damaged. */
export async function firstRunsOwner(
  store: Store,
  session: string,
): Promise<{ scope?: string; user?: string } | undefined> {
  // A fork's first run is its second event.
  const queued = (await store.read(session, 0, 2))
    .map(parseJson)
    .find((event) => isRecord(event) && event.type === "run.queued");
  if (!isRecord(queued)) return undefined;
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  return { scope: text(queued.scope), user: text(Object(queued.user).id) };
}
