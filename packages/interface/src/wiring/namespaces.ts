import { hash } from "node:crypto";
import { BelayError, isBelayError, type Message, type RunOptions } from "@agent/contracts";
import { idSuffix } from "@agent/contracts/options";
import type { RunHandle } from "@agent/orchestration";
import type { Wired } from "./wire-runtime.ts";

// A store has one space of session ids and one of run ids. The first owner to choose a name gets it as the id. A later
// one gets the name with a suffix that follows from who they are. So nothing records which name became which id: there
// are at most three ids to look at.

/** Whose names are meant: a scope's, or with `user` those of that one user. */
export type Owner = { scope?: string; user?: string };
export type NamedKind = "session" | "run";

type Runs = Wired["engine"]["runs"];
type Names = Pick<RunOptions, "session" | "runId">;

/** The suffixes that the owner's ids can have: its scope's, and then its user's. Stored ids depend on this formula. */
export function suffixesOf({ scope, user }: Owner): string[] {
  const suffixFor = (...parts: unknown[]): string => `~${hash("sha256", JSON.stringify(parts), "hex").slice(0, 20)}`;
  return [...(scope === undefined ? [] : [suffixFor(scope)]), ...(user === undefined ? [] : [suffixFor(scope, user)])];
}

/** The error for a new name that ends like a suffix. It could be the id that another owner's name needs. */
function reservedName(kind: NamedKind, name: string): BelayError {
  const message = `A new ${kind} cannot be named "${name}", since only Belay ends an id with ~ and 20 hex digits. Choose another name.`;
  return new BelayError("invalid_input", message);
}

/** Turns the names that an owner chooses for sessions and runs into stored ids. */
export class Namespaces {
  readonly #engine: Wired["engine"];
  readonly #store: Wired["store"];

  constructor({ engine, store }: Pick<Wired, "engine" | "store">) {
    this.#engine = engine;
    this.#store = store;
  }

  /** The id of the owner's session or run that has this name or id. Undefined if the owner has none. */
  async locate(kind: NamedKind, name: string, owner: Owner): Promise<string | undefined> {
    this.#engine.assertOpen();
    if (await this.#owns(owner, kind, name)) return name;
    for (const suffix of suffixesOf(owner)) if (await this.#owns(owner, kind, name + suffix)) return name + suffix;
    return undefined;
  }

  /** Starts a run. With a `namespace`, its `session` and `runId` are names. */
  async start(agent: string, input: Message[], options: RunOptions): Promise<RunHandle> {
    const { runs } = this.#engine;
    if (options.namespace === undefined) return runs.start(agent, input, options);
    return this.#withIds(options, ownerIn(options), (ids) => runs.start(agent, input, { ...options, ...ids }));
  }

  /** Forks a run. With a `namespace`, the fork's `runId` is a name of the source's scope or user. */
  async fork(
    id: string,
    address: Parameters<Runs["fork"]>[1],
    changes: Parameters<Runs["fork"]>[2],
    { runId, namespace }: Pick<RunOptions, "runId" | "namespace">,
  ): Promise<RunHandle> {
    const { runs } = this.#engine;
    if (namespace === undefined || runId === undefined) return runs.fork(id, address, changes, runId);
    const { scope, user } = await (await runs.get(id)).info();
    const owner = ownerIn({ namespace, scope, user: user === undefined ? undefined : { id: user } });
    return this.#withIds({ runId }, owner, (ids) => runs.fork(id, address, changes, ids.runId));
  }

  /** Has `start` make a run under the ids that the owner's names stand for. */
  async #withIds(names: Names, owner: Owner, start: (ids: Names) => Promise<RunHandle>): Promise<RunHandle> {
    let ids = await this.#idsFor(names, owner);
    for (;;) {
      try {
        return await start(ids);
      } catch (error) {
        if (!isBelayError(error) || (error.code !== "scope_mismatch" && error.code !== "conflict")) throw error;
        // These are also the errors if another owner has taken an id since it was found to be free.
        const next = await this.#idsFor(names, owner);
        if (next.session === ids.session && next.runId === ids.runId) throw error;
        ids = next;
      }
    }
  }

  async #idsFor({ session, runId }: Names, owner: Owner): Promise<Names> {
    return {
      session: session && (await this.#idFor("session", session, owner)),
      runId: runId && (await this.#idFor("run", runId, owner)),
    };
  }

  /**
   * The id that the name has, or would get now. A user's suffix is used only if the name is taken within the scope,
   * because the scope's other callers see that suffix, and must not learn from it what other scopes have.
   */
  async #idFor(kind: NamedKind, name: string, owner: Owner): Promise<string> {
    const { scope, user } = owner;
    const isTaken = await this.#engine.records.has(kind, name, undefined);
    const isTakenInScope =
      user !== undefined && (scope === undefined ? isTaken : (await this.locate(kind, name, { scope })) !== undefined);
    // This comes last, or one that the owner has just made in another process could be taken for someone else's.
    const own = await this.locate(kind, name, owner);
    if (own !== undefined) return own;
    if (idSuffix.test(name)) throw reservedName(kind, name);
    if (isTakenInScope) return name + suffixesOf(owner).at(-1);
    return isTaken ? name + suffixesOf(owner)[0] : name;
  }

  /** A user owns the sessions whose first run is theirs, and every run in those. */
  async #owns({ scope, user }: Owner, kind: NamedKind, id: string): Promise<boolean> {
    const { records } = this.#engine;
    if (user === undefined) return records.has(kind, id, scope);
    const session = kind === "session" ? id : (await this.#store.run(id))?.session;
    const owner = session === undefined ? undefined : await records.owner(session);
    return owner?.user === user && owner.scope === scope;
  }
}

function ownerIn({ namespace, scope, user }: RunOptions): Owner {
  if (namespace === "user" && user) return { scope, user: user.id };
  if (namespace === "scope" && scope !== undefined) return { scope };
  throw new BelayError("invalid_input", `The namespace "${namespace}" needs a ${namespace}. Give the run one.`);
}
