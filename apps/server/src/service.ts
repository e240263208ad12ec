import { type AgentInfo, BelayError, type Caller, isBelayError } from "@agent/contracts";
import type { RuntimeOptions } from "@agent/interface";
import { type Hosted, hostRuntime, prepareOptions, type ServerOptions, warnOfTrustedData } from "@agent/interface/host";
import { Access } from "./access/access.ts";
import { refusalForChat } from "./access/chat-view.ts";
import { allPermissions, callerFor, checkedCaller, type Keys, keysOf } from "./access/keys.ts";
import { LoadLimits, type Release } from "./access/load-limits.ts";
import { assertHost, assertOrigin } from "./access/origins.ts";
import { type Refusal, refusalOf } from "./errors.ts";
import { Metrics, type StoreCounts } from "./metrics.ts";
import { storeProbe } from "./store-probe.ts";

export type Authenticate = (request: Request) => Caller | undefined | Promise<Caller | undefined>;

export type ServiceOptions = {
  /** Only this machine can reach the server, so it needs no key. */
  isLocal?: boolean;
  authenticate?: Authenticate;
  /** Serves only /metrics and /healthz, as a worker does. */
  onlyMetrics?: boolean;
  /** Awaited before a run starts, so that it gets any edit to the config. */
  refresh?(): Promise<unknown>;
};

/** The state that all routes and protocols share: the runtime, the keys and the limits. */
export class Service {
  readonly hosted: Hosted;
  readonly metrics: Metrics;
  /** Set when the server is shutting down. No new run is started after that. */
  isDraining = false;
  readonly #options: ServiceOptions;
  readonly #limits: LoadLimits;
  /** The places that requests have reserved for streams which have not begun. */
  readonly #reserved = new Map<Access, Release>();
  readonly #replies = new Set<Promise<unknown>>();
  #keys: Keys;
  /**
   * Stays true once the server has had a key, so that removing the last key from the config does not open it to
   * everyone.
   */
  #needsKey: boolean;
  readonly #probeReads = storeProbe(() => this.hosted.count("running"));
  readonly #probeWrites = storeProbe(() => this.hosted.checkWrites().then(() => true));
  readonly #probeCounts = storeProbe<StoreCounts>(() =>
    Promise.all([
      this.hosted.count("queued"),
      this.hosted.count("running"),
      this.hosted.count("interrupts"),
      this.#limits.isShared ? this.hosted.countByScope() : [],
    ]),
  );

  /**
   * `sweepMs` is how often to look in the store for due work, if the config does not say. A config cannot turn that
   * off, since a server must finish the runs that it has accepted.
   */
  static async open(given: RuntimeOptions, options: ServiceOptions, sweepMs: number | false = 1_000): Promise<Service> {
    const config = prepareOptions(given);
    const keys = keysIn(config);
    if (keys.size === 0 && !options.isLocal && !options.authenticate) {
      const message =
        "Others could reach this server, and it has no keys. Set BELAY_API_KEY or server.keys, or give createApp an authenticate function.";
      throw new BelayError("invalid_config", message);
    }
    const metrics = new Metrics();
    const observers = [...(config.observers ?? []), metrics.observer];
    const hosted = await hostRuntime({ ...config, observers, sweepMs: sweepMs && (config.sweepMs || sweepMs) });
    return new Service(hosted, metrics, keys, options);
  }

  private constructor(hosted: Hosted, metrics: Metrics, keys: Keys, options: ServiceOptions) {
    this.hosted = hosted;
    this.metrics = metrics;
    this.#keys = keys;
    this.#options = options;
    this.#needsKey = keys.size > 0 || !options.isLocal;
    this.#limits = new LoadLimits(hosted, (scope, limit) => metrics.scopes.countRefusal(scope, limit));
    for (const { scope } of keys.values()) this.#limits.expect(scope);
    metrics.watch(hosted);
    if (!options.onlyMetrics) warnOfTrustedData(hosted.options());
  }

  get onlyMetrics(): boolean {
    return this.#options.onlyMetrics ?? false;
  }

  /** Answers within two seconds, even if the store does not. */
  async health(): Promise<"ok" | "draining" | "store_unreachable" | "store_unwritable"> {
    if (this.isDraining) return "draining";
    const [count, isWritable] = await Promise.all([this.#probeReads(), this.#probeWrites()]);
    if (count === undefined) return "store_unreachable";
    return isWritable ? "ok" : "store_unwritable";
  }

  /** Answers without the store's counts if it must, because the other metrics matter most when the store is down. */
  async metricsResponse(): Promise<Response> {
    const counts = await this.#probeCounts();
    const { open, isShared } = this.#limits;
    if (isShared) this.metrics.scopes.setUse({ open, runs: counts?.[3] ?? [], slots: this.hosted.slots.use() });
    return this.metrics.response(open.streams.used, counts);
  }

  get settings(): ServerOptions {
    return this.hosted.options().server ?? {};
  }

  /** Whether the server's limits are shared among scopes, which they are once any scope is known. */
  get hasScopes(): boolean {
    return this.#limits.isShared;
  }

  /** Switches to a new config. If any part of it is invalid, nothing changes. */
  async reload(given: RuntimeOptions): Promise<void> {
    const keys = keysIn(prepareOptions(given));
    await this.hosted.reload(given);
    this.#keys = keys;
    this.#needsKey ||= keys.size > 0;
    for (const { scope } of keys.values()) this.#limits.expect(scope);
    this.metrics.watch(this.hosted);
    if (!this.onlyMetrics) warnOfTrustedData(this.hosted.options());
  }

  agents(): AgentInfo[] {
    const { agents: served } = this.settings;
    return this.hosted.agents().filter(({ name }) => served?.includes(name) ?? true);
  }

  assertHostAndOrigin(request: Pick<Request, "headers" | "url">): void {
    if (this.#options.isLocal) assertHost(request.headers, this.settings.hosts);
    assertOrigin(request, this.settings.cors);
  }

  /** Finds who is asking, waits for their scope's turn, and counts the request against their rate. */
  async authorize(request: Request, onRateLimited?: (access: Access) => Promise<void>): Promise<Access> {
    const caller = this.#needsKey
      ? (callerFor(this.#keys, request.headers) ?? checkedCaller(await this.#options.authenticate?.(request)))
      : { name: "local", can: allPermissions };
    if (!caller)
      throw new BelayError("unauthorized", "This needs a valid key. Send it as: Authorization: Bearer <key>");
    const access = new Access(this, caller);
    await this.#limits.pace(caller.scope);
    try {
      this.#limits.countRequest(caller);
    } catch (error) {
      // The client is told of the rate limit, whatever else is wrong with its request.
      await onRateLimited?.(access).catch(() => {});
      // No route has the caller's access yet, with which to word this for a customer.
      if (!access.isCustomer || !isBelayError(error)) throw error;
      throw new BelayError(error.code, refusalForChat(error.code, error.message), { retryAfterMs: error.retryAfterMs });
    }
    return access;
  }

  /**
   * Counts a request as open during `work`, or throws if its scope has too many open. Afterwards it frees any place that
   * the request reserved for a stream and did not use.
   */
  async whileOpen<T>(access: Access, work: () => Promise<T>): Promise<T> {
    const release = this.#limits.take("openRequests", access.caller.scope);
    try {
      return await work();
    } finally {
      release();
      this.#takeReserved(access)?.();
    }
  }

  /** Calls `start`, which queues a run of this scope, unless the server is shutting down or the scope has no room. */
  async admit<T>(start: () => Promise<T>, scope: string | undefined): Promise<T> {
    if (this.isDraining) throw new BelayError("closed", "The server is shutting down. Try again.");
    await this.#options.refresh?.();
    return this.#limits.enqueue(scope, () => this.hosted.slots.atStore("starts", scope, start));
  }

  /**
   * Reserves a place for a request's stream, or throws if its scope has too many open. Call it within `whileOpen`,
   * before the request changes anything.
   */
  reserveStream(access: Access): void {
    if (!this.#reserved.has(access)) this.#reserved.set(access, this.#limits.take("streams", access.caller.scope));
  }

  /**
   * Holds a stream's place until the signal aborts. A stream for which its request reserved none is counted only if its
   * scope has room, so that it never takes another's.
   */
  countStream(signal: AbortSignal, access?: Access): void {
    const release = (access && this.#takeReserved(access)) ?? this.#limits.takeIfFree("streams", access?.caller.scope);
    if (release) signal.addEventListener("abort", release, { once: true });
  }

  /**
   * Makes a shutdown wait for this reply. Waiting for this process's runs is not enough, since the reply may follow a
   * run on another node.
   */
  trackReply<T>(reply: Promise<T>): Promise<T> {
    const ended: Promise<unknown> = reply.catch(() => {}).then(() => this.#replies.delete(ended));
    this.#replies.add(ended);
    return reply;
  }

  /** Resolves once every reply in progress has been sent. */
  async repliesSent(): Promise<void> {
    while (this.#replies.size > 0) await Promise.all(this.#replies);
  }

  /** Turns an error into what the client is told, and counts it in the metrics. */
  refusal(thrown: unknown, access?: Access): Refusal {
    const refusal = refusalOf(thrown, this.hosted, access?.isCustomer ? refusalForChat : undefined);
    this.metrics.countRefusal(refusal);
    return refusal;
  }

  #takeReserved(access: Access): Release | undefined {
    const release = this.#reserved.get(access);
    this.#reserved.delete(access);
    return release;
  }
}

/** The config's keys. Throws if the `server` options cannot work. */
function keysIn({ server = {}, agents }: RuntimeOptions): Keys {
  const stray = server.agents?.find((name) => !agents.some((one) => one.name === name));
  if (stray === undefined) return keysOf(server);
  throw new BelayError("invalid_config", `server.agents names "${stray}", and there is no such agent. Check its name.`);
}
