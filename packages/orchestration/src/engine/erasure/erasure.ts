import { hash } from "node:crypto";
import { BelayError, type Erased, isBelayError, isRecord, messageOf, type RunRow, yieldIfDue } from "@agent/contracts";
import { runRows } from "../../journal/pages.ts";
import { userOfRun } from "../../journal/row-users.ts";
import { followEveryMs } from "../advance.ts";
import { cancel } from "../commands.ts";
import type { EngineContext } from "../context.ts";
import { jobPrefix } from "../notes.ts";
import type { Sessions } from "../sessions.ts";
import { countBlobs } from "./contents.ts";
import { addToJob, doJob } from "./job-note.ts";
import { isSetAside, mayBeWriting, runningWrite, unlessUnreadable } from "./running-writes.ts";
import { forksByOthers, sessionsOf, type Target } from "./targets.ts";

/**
 * Removes the memories of a scope or of a user, and returns how many there were. For a whole scope, `users` are those
 * who have runs in it, for a memory that cannot list them.
 */
export type EraseMemories = (target: Target, users: ReadonlySet<string>) => Promise<number>;

// An erasure is two jobs, each with a note from which any process can finish it. The first removes the rows. Its note
// names the user, so the bytes are purged only after that note has gone, by a second job whose note names nobody.
const [removalPrefix, purgePrefix] = [`${jobPrefix}erase\t`, `${jobPrefix}purge\t`];

/** How many times the sessions are gone through. Between two, cancelled runs get `followEveryMs` to stop. */
const mostRounds = 50;

/** Removes all that is stored of a scope or of a user. */
export class Erasure {
  readonly #context: EngineContext;
  readonly #sessions: Sessions;
  readonly #eraseMemories: EraseMemories;

  constructor(context: EngineContext, sessions: Sessions, eraseMemories: EraseMemories) {
    this.#context = context;
    this.#sessions = sessions;
    this.#eraseMemories = eraseMemories;
  }

  /** Throws `session_busy`, with nothing removed, while a write is running. Other unfinished runs are cancelled. */
  async erase(target: Target): Promise<Erased> {
    const { store } = this.#context;
    this.#context.assertOpen();
    const forks = await forksByOthers(store, target);
    await this.#assertNoWrite({ ...target, forks });
    const name = jobOf(target);
    await addToJob(this.#context, name, { ...target, forks });
    return this.#removeAndPurge(name);
  }

  /** Finishes a job that the sweep has found. It never throws, and a job that fails is found again. */
  async resume(name: string): Promise<void> {
    try {
      if (name.startsWith(purgePrefix)) await doJob(this.#context, name, async () => this.#context.store.purge?.());
      else await this.#removeAndPurge(name);
    } catch (error) {
      if (isBelayError(error) && error.code === "closed") return;
      this.#context.report("an erasure could not be finished", { error: messageOf(error) });
    }
  }

  async #removeAndPurge(name: string): Promise<Erased> {
    const context = this.#context;
    const erased: Erased = { sessions: 0, runs: 0, artifacts: 0, attachments: 0, memories: 0 };
    const purge = purgePrefix + context.ids.trace();
    await addToJob(context, purge, {});
    await doJob(context, purge, async () => {
      await doJob(context, name, async (values) => {
        const target = targetIn(name, values);
        if (target) await this.#remove(target, erased);
        else context.report("the note of an unfinished erasure was damaged, so that must be asked for again", {});
      });
      await context.store.purge?.();
    });
    return erased;
  }

  async #assertNoWrite(target: Target): Promise<void> {
    const checked = new Set<string>();
    for await (const row of this.#runsOf(target)) {
      if (!mayBeWriting(row) || checked.has(row.session)) continue;
      checked.add(row.session);
      const tool = await runningWrite(this.#context, this.#sessions, row.session);
      if (tool === undefined) continue;
      const message = `"${tool}" is running in session "${row.session}", so nothing was erased. Wait for it to end, then erase again.`;
      throw new BelayError("session_busy", message);
    }
  }

  /** Goes on until no session is left, since runs may start meanwhile. */
  async #remove(target: Target, erased: Erased): Promise<void> {
    const { store, clock } = this.#context;
    const users = new Set<string>();
    for (let round = 1; ; round++) {
      // Memories go before the runs that name their users, in case of a crash, and again after them, since a run may
      // store one until it has stopped.
      for await (const row of target.user === undefined ? this.#runsOf(target) : []) {
        const user = userOfRun(row);
        if (user !== undefined) users.add(user);
      }
      const [isEmpty, busy] = [await isDone(sessionsOf(store, target)), new Set<string>()];
      erased.memories += await this.#eraseMemories(target, users);
      if (isEmpty) return;
      if (round > mostRounds) throw stillInUse();
      for await (const session of sessionsOf(store, target))
        if (!busy.has(session) && !(await this.#tryToDelete(session, erased))) busy.add(session);
      if (busy.size > 0) await new Promise<void>((resolve) => clock.after(followEveryMs, resolve));
    }
  }

  /** Deletes the session, unless a process is at work on it. Its runs are then cancelled. */
  async #tryToDelete(session: string, erased: Erased): Promise<boolean> {
    const { store } = this.#context;
    this.#context.assertOpen();
    await yieldIfDue();
    const head = await store.head(session);
    let [runs, mayWrite, isReadable] = [0, false, true];
    for await (const row of runRows(store, { session })) {
      runs++;
      mayWrite ||= mayBeWriting(row);
      isReadable &&= !isSetAside(row);
    }
    if (head?.leased || (mayWrite && (await runningWrite(this.#context, this.#sessions, session)) !== undefined)) {
      await unlessUnreadable(this.#sessions, session, (journal) =>
        journal.commit((draft) => {
          for (const { id } of draft.state.runs.toReversed()) cancel(draft, id);
        }),
      );
      return false;
    }
    const { artifacts, attachments } = isReadable ? await countBlobs(store, session) : { artifacts: 0, attachments: 0 };
    // The store refuses if anything has been appended since the look for writes.
    const result = await store.deleteSession(session, head?.seq);
    if (result !== "deleted") return result === "missing";
    erased.sessions++;
    erased.runs += runs;
    erased.artifacts += artifacts;
    erased.attachments += attachments;
    return true;
  }

  /** The rows of the runs in the target's sessions. For a user, that includes other users' runs. */
  async *#runsOf(target: Target): AsyncGenerator<RunRow> {
    const { store } = this.#context;
    if (target.user === undefined) return yield* runRows(store, { scope: target.scope });
    const seen = new Set<string>();
    for await (const session of sessionsOf(store, target)) {
      if (!seen.has(session)) yield* runRows(store, { session });
      seen.add(session);
    }
  }
}

function jobOf({ scope, user }: { scope?: unknown; user?: unknown }): string {
  return removalPrefix + hash("sha256", JSON.stringify([scope, user]), "base64url");
}

/** What a job's note asks for. A value counts only if the job is named after it, so that damage cannot widen it. */
function targetIn(name: string, values: unknown[]): Target | undefined {
  const asked = values.filter((value): value is Target => isRecord(value) && jobOf(value) === name);
  return asked[0] && { ...asked[0], forks: asked.flatMap(({ forks = [] }) => forks) };
}

async function isDone(items: AsyncGenerator<unknown>): Promise<boolean> {
  return (await items.next()).done === true;
}

function stillInUse(): BelayError {
  const message =
    "The erasure has begun, and some sessions are still in use. Stop their traffic and erase again, or leave it to the sweep.";
  return new BelayError("erasure_unfinished", message);
}
