import { type AgentInfo, BelayError, type Caller } from "@agent/contracts";
import type { RuntimeOptions } from "@agent/interface";
import { type Hosted, hostRuntime, prepareOptions, type ServerOptions } from "@agent/interface/host";
import { Access } from "./access/access.ts";
import { allPermissions, callerFor, checkedCaller, type Keys, keysOf } from "./access/keys.ts";
import { assertHost, assertOrigin } from "./access/origins.ts";
import { QueueLimit } from "./access/queue-limit.ts";
import { RateLimit } from "./access/rate-limit.ts";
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

const defaultLimits = { requestsPerMinute: 6_000, queue: 10_000, streams: 4_000 };

/** The state that all routes and protocols share: the runtime, the keys and the limits. */
export class Service {
  readonly hosted: Hosted;
  readonly metrics: Metrics;
  /** Set when the server is shutting down. No new run is started after that. */
  isDraining = false;
  readonly #options: ServiceOptions;
  readonly #rates = new RateLimit();
  readonly #queue: QueueLimit;
  readonly #replies = new Set<Promise<unknown>>();
  #keys: Keys;
  /**
   * Stays true once the server has had a key, so that removing the last key from the config does not open it to
   * everyone.
   */
  #needsKey: boolean;
  #streams = 0;
  readonly #probeHealth = storeProbe(() => this.hosted.count("running"));
  readonly #probeCounts = storeProbe<StoreCounts>(() =>
    Promise.all([this.hosted.count("queued"), this.hosted.count("running"), this.hosted.count("interrupts")]),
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
    this.#queue = new QueueLimit(async () => (await hosted.count("queued")) + (await hosted.count("running")));
    metrics.watch(hosted);
  }

  get onlyMetrics(): boolean {
    return this.#options.onlyMetrics ?? false;
  }

  /** Answers within two seconds, even if the store does not. */
  async health(): Promise<"ok" | "draining" | "store_unreachable"> {
    if (this.isDraining) return "draining";
    return (await this.#probeHealth()) === undefined ? "store_unreachable" : "ok";
  }

  /** Answers without the store's counts if it must, because the other metrics matter most when the store is down. */
  async metricsResponse(): Promise<Response> {
    const counts = await this.#probeCounts();
    return this.metrics.response(this.#streams, counts);
  }

  get settings(): ServerOptions {
    return this.hosted.options().server ?? {};
  }

  get limits(): typeof defaultLimits {
    return { ...defaultLimits, ...this.settings.limits };
  }

  /** Switches to a new config. If any part of it is invalid, nothing changes. */
  async reload(given: RuntimeOptions): Promise<void> {
    const keys = keysIn(prepareOptions(given));
    await this.hosted.reload(given);
    this.#keys = keys;
    this.#needsKey ||= keys.size > 0;
    this.metrics.watch(this.hosted);
  }

  agents(): AgentInfo[] {
    const { agents: served } = this.settings;
    return this.hosted.agents().filter(({ name }) => served?.includes(name) ?? true);
  }

  assertHostAndOrigin(request: Pick<Request, "headers" | "url">): void {
    if (this.#options.isLocal) assertHost(request.headers, this.settings.hosts);
    assertOrigin(request, this.settings.cors);
  }

  /** Finds who is asking, and counts the request against their rate. */
  async authorize(request: Request, onRateLimited?: (access: Access) => Promise<void>): Promise<Access> {
    const caller = this.#needsKey
      ? (callerFor(this.#keys, request.headers) ?? checkedCaller(await this.#options.authenticate?.(request)))
      : { name: "local", can: allPermissions };
    if (!caller)
      throw new BelayError("unauthorized", "This needs a valid key. Send it as: Authorization: Bearer <key>");
    const access = new Access(this, caller);
    try {
      this.#rates.take(caller, this.limits.requestsPerMinute);
    } catch (error) {
      // The client is told of the rate limit, whatever else is wrong with its request.
      await onRateLimited?.(access).catch(() => {});
      throw error;
    }
    return access;
  }

  /** Calls `start`, which adds a run to the queue, unless the server is shutting down or the queue is full. */
  async admit<T>(start: () => Promise<T>): Promise<T> {
    if (this.isDraining) throw new BelayError("closed", "The server is shutting down. Try again.");
    await this.#options.refresh?.();
    return this.#queue.admit(this.limits.queue, start);
  }

  /** Throws if too many streams are open. Call it before a streaming request changes anything. */
  assertCanStream(): void {
    if (this.#streams < this.limits.streams) return;
    const message = `${this.limits.streams} streams are open. Try again soon, or raise server.limits.streams.`;
    throw new BelayError("too_many_streams", message);
  }

  /** Counts a stream until the signal aborts. */
  countStream(signal: AbortSignal): void {
    this.#streams++;
    signal.addEventListener("abort", () => this.#streams--, { once: true });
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
  refusal(thrown: unknown): Refusal {
    const refusal = refusalOf(thrown, this.hosted);
    this.metrics.countRefusal(refusal);
    return refusal;
  }
}

/** The config's keys. Throws if the `server` options cannot work. */
function keysIn({ server = {}, agents }: RuntimeOptions): Keys {
  const stray = server.agents?.find((name) => !agents.some((one) => one.name === name));
  if (stray === undefined) return keysOf(server);
  throw new BelayError("invalid_config", `server.agents names "${stray}", and there is no such agent. Check its name.`);
}
