import { BelayError, type Caller, type ScopeCount } from "@agent/contracts";
import { ownLimit, type Scope, type SharedLimit, Shares, sharedSize } from "@agent/contracts/sharing";
import type { Hosted, ServerOptions } from "@agent/interface/host";
import { QueueLimit } from "./queue-limit.ts";
import { RateLimit } from "./rate-limit.ts";

/** The limits of which scopes hold places. */
type Pool = "queue" | "streams" | "openRequests";
export type LimitName = Pool | "requestsPerMinute";

/** Gives a place back. Call it once. */
export type Release = () => void;

const defaults = { requestsPerMinute: 6_000, queue: 10_000, streams: 4_000 };
/** By default each run in the queue may have a request that waits for it, and there may be this many more. */
const spareRequests = 4_000;

const refusals: Record<Pool, { code: string; state: string }> = {
  queue: { code: "queue_full", state: "runs are waiting or running" },
  streams: { code: "too_many_streams", state: "streams are open" },
  openRequests: { code: "too_many_streams", state: "requests are waiting for an answer" },
};

/** Applies `server.limits`, and shares them and the event loop among scopes. No refusal tells of another scope. */
export class LoadLimits {
  readonly #hosted: Hosted;
  readonly #onRefused: (scope: Scope, limit: LimitName) => void;
  readonly #open = { streams: new Shares(), openRequests: new Shares() };
  readonly #queue = new QueueLimit(() => this.#countRuns());
  readonly #keyRates = new RateLimit();
  readonly #scopeRates = new RateLimit();
  #isShared = false;

  constructor(hosted: Hosted, onRefused: (scope: Scope, limit: LimitName) => void) {
    this.#hosted = hosted;
    this.#onRefused = onRefused;
  }

  /** Whether scopes are in use. Until they are, nothing is kept in reserve. */
  get isShared(): boolean {
    return this.#isShared;
  }

  /** How many streams and requests each scope has open. */
  get open(): Record<"streams" | "openRequests", Pick<Shares, "used" | "byScope">> {
    return this.#open;
  }

  /** Notes that this scope may bring work. From the first that has a name, room is kept for quiet scopes. */
  expect(scope: Scope): void {
    if (scope === undefined) return;
    this.#isShared = true;
    this.#hosted.slots.expectScopes();
  }

  /** Waits for the scope's turn, so that a rush of one scope's requests is not all served before another's one. */
  async pace(scope: Scope): Promise<void> {
    this.expect(scope);
    if (this.#isShared) await this.#hosted.slots.pace(scope);
  }

  /** Counts a request against its key's rate and its scope's. If either is used up, throws and counts nothing. */
  countRequest({ name, scope, user }: Caller): void {
    const key = JSON.stringify([name, scope, user?.id]);
    const perKey = this.#settings.requestsPerMinute ?? defaults.requestsPerMinute;
    const perScope = ownLimit(this.#settings, "requestsPerMinute", scope);
    const refuseIf = (retryAfterMs: number, who: string, most: number, option: string): void => {
      if (retryAfterMs === 0) return;
      this.#onRefused(scope, "requestsPerMinute");
      const message = `This ${who} may make ${most} requests a minute. Wait, or raise ${option}.`;
      throw new BelayError("rate_limited", message, { retryAfterMs });
    };
    refuseIf(this.#keyRates.waitMs(key, perKey), "key", perKey, "server.limits.requestsPerMinute");
    if (scope !== undefined && perScope < Infinity) {
      refuseIf(this.#scopeRates.waitMs(scope, perScope), "scope", perScope, ownOption("requestsPerMinute"));
      this.#scopeRates.take(scope, perScope);
    }
    this.#keyRates.take(key, perKey);
  }

  /** Calls `start`, which adds a run of this scope to the queue, or throws if the scope has no room there. */
  enqueue<T>(scope: Scope, start: () => Promise<T>): Promise<T> {
    this.expect(scope);
    return this.#queue.admit(scope, this.#limit("queue", scope), start, (runs) => this.#refusal("queue", scope, runs));
  }

  /** Takes a place for a stream or a request, or throws if the scope has no room for one. */
  take(pool: "streams" | "openRequests", scope: Scope): Release {
    const release = this.takeIfFree(pool, scope);
    if (!release) throw this.#refusal(pool, scope, this.#open[pool]);
    return release;
  }

  takeIfFree(pool: "streams" | "openRequests", scope: Scope): Release | undefined {
    const shares = this.#open[pool];
    if (!shares.hasRoom(scope, this.#limit(pool, scope))) return undefined;
    shares.add(scope, 1);
    return () => shares.add(scope, -1);
  }

  get #settings(): NonNullable<ServerOptions["limits"]> {
    return this.#hosted.options().server?.limits ?? {};
  }

  #limit(pool: Pool, scope: Scope): SharedLimit {
    const { queue = defaults.queue, streams = defaults.streams, openRequests = queue + spareRequests } = this.#settings;
    const total = sharedSize({ queue, streams, openRequests }[pool], this.#isShared);
    return { total, own: ownLimit(this.#settings, pool, scope), isShared: this.#isShared };
  }

  #refusal(pool: Pool, scope: Scope, shares: Shares): BelayError {
    this.#onRefused(scope, pool);
    const [{ code, state }, { total, own }, held] = [refusals[pool], this.#limit(pool, scope), shares.heldBy(scope)];
    const refuse = (cause: string, option = `server.limits.${pool}`): BelayError =>
      new BelayError(code, `${cause} Try again soon, or raise ${option}.`);
    if (held >= own) return refuse(`${own} ${state} in this scope, which is its limit.`, ownOption(pool));
    if (!this.#isShared || held === 0) return refuse(`${total} ${state}.`);
    const where = scope === undefined ? "with no scope" : "in this scope";
    return refuse(`${held} ${state} ${where}, and the rest of the server's ${total} are for other scopes.`);
  }

  async #countRuns(): Promise<ScopeCount[]> {
    const { count, countByScope } = this.#hosted;
    return this.#isShared ? countByScope() : [{ count: (await count("queued")) + (await count("running")) }];
  }
}

function ownOption(limit: LimitName): string {
  return `its ${limit} in server.limits.scopes or server.limits.perScope`;
}
