import type { RunOptions } from "@agent/contracts";
import type { RunHandle, Runtime } from "@agent/interface";
import { type Hosted, type NamedKind, type Owner, suffixesOf } from "@agent/interface/host";
import { WithNames } from "./with-names.ts";

// A caller knows its sessions and runs by the names that it chose. If someone else chose a name first, the stored id has
// a suffix, and the caller must never see that: it would show that the other exists. So this is the one place in the
// server where names become ids, and ids names. An id with the caller's own suffix is taken for the name alone. So one
// that a hook or a log gave works, and a caller who works out its suffix learns nothing by trying it.

/** All that a request may ask of the runtime about sessions and runs. A method is listed only if it is wrapped below. */
export type Named = Pick<
  Hosted,
  | "has"
  | "owner"
  | "interrupt"
  | "runPage"
  | "interruptPage"
  | "briefRuns"
  | "history"
  | "conversation"
  | "rewoundRuns"
  | "answerPage"
  | "inbox"
> & {
  sessionReader: Pick<Hosted["sessionReader"], "lastId" | "firstTitle" | "follow" | "turns">;
  runtime: Pick<
    Runtime,
    "start" | "get" | "cancel" | "resume" | "fork" | "answer" | "sessions" | "rewind" | "deleteSession" | "stats"
  >;
};

/**
 * Whose names a caller uses. `isWider` means that it also reaches what is not its user's, so a name that the user does
 * not have is looked for in the scope.
 */
export type Naming = Owner & { isWider?: boolean };

/** The runtime with the caller's names in place of stored ids, for one request. With no scope or user, the two are the same. */
export function named(hosted: Hosted, { scope, user, isWider = false }: Naming): Named {
  if (scope === undefined && user === undefined) return hosted;
  const { runtime, sessionReader } = hosted;
  const suffixes = suffixesOf({ scope, user });
  const names = new WithNames(suffixes);
  const found = { session: new Map<string, string>(), run: new Map<string, string>() };

  const inStore = async (kind: NamedKind, id: string): Promise<string | undefined> =>
    (await hosted.has(kind, id, undefined)) ? id : undefined;

  /** The id of what has this name now. A stream asks again and again, since a session can be deleted and made anew. */
  async function locate(kind: NamedKind, given: string): Promise<string | undefined> {
    const name = names.id(given);
    let id = await runtime.locate(kind, name, { scope, user });
    if (id === undefined && isWider)
      id = scope === undefined ? await inStore(kind, name) : await runtime.locate(kind, name, { scope });
    if (id === undefined) found[kind].delete(name);
    else found[kind].set(name, id);
    return id;
  }

  /** The id that the name was last found to have. If it has none, it is an id that nobody but the caller can come to have. */
  async function stored(kind: NamedKind, given: string): Promise<string> {
    const name = names.id(given);
    return found[kind].get(name) ?? (await locate(kind, name)) ?? name + suffixes.at(-1);
  }

  /** A list's query, with ids for names. `kind` is what the cursor names, unless that is an interrupt. */
  async function storedIn<Query extends { session?: string; after?: string }>(
    query: Query,
    kind?: NamedKind,
  ): Promise<Query> {
    const { session, after } = query;
    return {
      ...query,
      ...(session !== undefined && { session: await stored("session", session) }),
      ...(after !== undefined && kind && { after: await stored(kind, after) }),
    };
  }

  function withNamespace(options: RunOptions): RunOptions {
    const { session, runId, namespace = scope === undefined ? undefined : "scope" } = options;
    const chosen = { session: session && names.id(session), runId: runId && names.id(runId) };
    return { ...options, ...chosen, namespace: user === undefined ? namespace : "user" };
  }

  const handle = <T>(run: Promise<RunHandle<T>>): Promise<RunHandle<T>> =>
    run.then((one) => names.run(one), names.rethrow);
  const { rethrow } = names;

  return {
    has: async (what, name, within) =>
      what === "interrupt" ? hosted.has(what, name, within) : (await locate(what, name)) !== undefined,
    owner: async (session) => hosted.owner(await stored("session", session)),
    interrupt: (id) => names.result(hosted.interrupt(id)),
    runPage: async (query) => names.result(hosted.runPage(await storedIn(query, "run"))),
    interruptPage: async (query) => names.result(hosted.interruptPage(await storedIn(query))),
    answerPage: async (query) => names.result(hosted.answerPage(await storedIn(query))),
    inbox: {
      detail: (id, options) => names.result(hosted.inbox.detail(id, options)),
      watch: (watching) => hosted.inbox.watch(watching),
    },
    briefRuns: async (query, options) => names.result(hosted.briefRuns(await storedIn(query, "run"), options)),
    history: async (session, before) => hosted.history(await stored("session", session), before).catch(rethrow),
    conversation: async (session) => hosted.conversation(await stored("session", session)).catch(rethrow),
    async rewoundRuns(session) {
      const runs = await hosted.rewoundRuns(await stored("session", session)).catch(rethrow);
      return runs.map((id) => names.id(id));
    },
    sessionReader: {
      lastId: async (session) => sessionReader.lastId(await stored("session", session)),
      firstTitle: async (session) => sessionReader.firstTitle(await stored("session", session)),
      async *follow(session, { onPast, ...following }) {
        const id = await stored("session", session);
        const mayRead = async (): Promise<boolean> => (await locate("session", session)) === id && following.mayRead();
        const events = sessionReader.follow(id, {
          ...following,
          mayRead,
          onPast: (event) => onPast?.(names.record(event)),
        });
        yield* names.events(() => events);
      },
      async turns(session, { before, limit }) {
        const paging = { limit, before: before && (await stored("run", before)) };
        const { read, ...page } = await names.result(sessionReader.turns(await stored("session", session), paging));
        return { ...page, read: (take) => read((event) => take(names.record(event))).catch(rethrow) };
      },
    },
    runtime: {
      start: async (agent, input, options = {}) => handle(runtime.start(agent, input, withNamespace(options))),
      get: async (run) => handle(runtime.get(await stored("run", run))),
      cancel: async (run) => handle(runtime.cancel(await stored("run", run))),
      resume: async (run, options) => handle(runtime.resume(await stored("run", run), options)),
      async fork(run, options) {
        const id = await stored("run", run);
        const { runId, namespace } = withNamespace({ runId: options.runId });
        return handle(runtime.fork(id, { ...options, runId, namespace, child: names.childOf(id, options.child) }));
      },
      answer: (id, answer) => handle(runtime.answer(id, answer)),
      sessions: async (query = {}) => names.result(runtime.sessions(await storedIn(query, "session"))),
      rewind: async (session, { before }) =>
        names.result(runtime.rewind(await stored("session", session), { before: await stored("run", before) })),
      deleteSession: async (session) => runtime.deleteSession(await stored("session", session)).catch(rethrow),
      stats: async (query = {}) => names.result(runtime.stats(await storedIn(query))),
    },
  };
}
