import { noSuchPage, type SessionEvent } from "@agent/contracts";
import type { Hosted } from "@agent/interface/host";
import type { Access } from "./access.ts";

// A whole session as one caller may read it. One that the caller may not read is like one that has no run yet.

export type TurnPage = Awaited<ReturnType<Hosted["sessionReader"]["turns"]>>;
export type TurnInfo = TurnPage["turns"][number];

/** A session's events, for a caller. */
export type Feed = {
  /** No event has a higher id than this now. */
  lastId: number;
  /** The events after an id, until the signal aborts or the session is deleted. */
  follow(after: number, signal: AbortSignal): AsyncIterable<SessionEvent>;
};

/** Undefined if the caller has no such session. */
export async function feedOf(access: Access, session: string): Promise<Feed | undefined> {
  const mayRead = (): Promise<boolean> => access.reaches(session, "read");
  if (!(await mayRead())) return undefined;
  return {
    lastId: await access.sessionReader.lastId(session),
    async *follow(after, signal) {
      const shown = access.eventFilter();
      for await (const whole of access.sessionReader.follow(session, { after, signal, mayRead, onPast: shown })) {
        const event = shown(whole);
        if (event) yield event;
      }
    },
  };
}

/** The session's newest `limit` turns, of all or of those before the run `before`. */
export async function turnsOf(
  access: Access,
  session: string,
  paging: { before?: string; limit: number },
): Promise<TurnPage> {
  if (!(await access.reaches(session, "read"))) {
    if (paging.before !== undefined) throw noSuchPage("run", paging.before);
    return { turns: [], hasEarlier: false, read: async () => {} };
  }
  const { turns, hasEarlier, read } = await access.sessionReader.turns(session, paging);
  const shown = access.eventFilter();
  return {
    turns: access.isCustomer ? turns.map(({ runId, status }) => ({ runId, status })) : turns,
    hasEarlier,
    read: (take) =>
      read((whole) => {
        const event = shown(whole);
        if (event) take(event);
      }),
  };
}
