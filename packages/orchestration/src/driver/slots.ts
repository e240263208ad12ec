import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { ownLimit, Pacer, type Scope, type ScopeLimits, sharedSize } from "@agent/contracts/sharing";
import { type ScopeUse, Semaphore } from "./semaphore.ts";

type SlotKind = "sessions" | "models" | "tools";

/**
 * How many sessions, tool calls and model calls may be at work at once. `models` applies to each provider that
 * `providers` does not list. A scope's own `models` applies to each provider.
 */
export type Concurrency = Record<SlotKind, number> & { providers: Record<string, number> } & ScopeLimits<SlotKind>;

/** One scope's use of one kind of slot. There may be several to add up, such as one for each provider. */
export type SlotUse = ScopeUse & { kind: SlotKind };

/** The kinds of work that go to the store. Each is limited by itself, so that none can wait for another. */
type StoreWork = "starts" | "reads" | "ticks";

/** What the scopes of one engine share: the slots for drivers, tool calls and model calls, the event loop and the store. */
export class Slots {
  readonly sessions: Semaphore;
  readonly tools: Semaphore;
  readonly #providers = new Map<string, Semaphore>();
  readonly #concurrency: Concurrency;
  readonly #pacer = new Pacer();
  /** The turns to be woken, which a session waits for before it asks for a driver's slot. */
  readonly wakeUps: Semaphore;
  readonly #atStore = { starts: perScope(4), reads: perScope(4), ticks: perScope(8) };
  #isShared = false;

  constructor(concurrency: Concurrency) {
    this.#concurrency = concurrency;
    this.sessions = this.#semaphore("sessions", concurrency.sessions);
    this.wakeUps = this.#semaphore("sessions", concurrency.sessions);
    this.tools = this.#semaphore("tools", concurrency.tools);
  }

  /** Whether scopes are in use. Until they are, work that has no scope may take every slot. */
  get isShared(): boolean {
    return this.#isShared;
  }

  /** Keeps slots in reserve from now on, without waiting for the first work that has a scope. */
  expectScopes(): void {
    this.#isShared = true;
  }

  provider(name: string): Semaphore {
    const { providers, models } = this.#concurrency;
    const slots = this.#providers.get(name) ?? this.#semaphore("models", providers[name] ?? models);
    this.#providers.set(name, slots);
    return slots;
  }

  /** Waits for a later turn of the event loop. When scopes are in use, each begins one request or session in a turn. */
  pace(scope: Scope): Promise<void> {
    return this.#isShared ? this.#pacer.next(`begin ${scope ?? ""}`) : yieldToEventLoop();
  }

  /** As `pace`, for a driver's next tick. Ticks have a line of their own, so that new work does not hold up results. */
  paceTick(scope: Scope): Promise<void> {
    return this.#pacer.next(`tick ${scope ?? ""}`);
  }

  /**
   * Does work that waits only for the store. When scopes are in use, each has only a few such at once, since a
   * database's connections serve in order, and a quiet scope's every query would wait behind a flood's hundreds.
   */
  atStore<T>(kind: StoreWork, scope: Scope, work: () => Promise<T>): Promise<T> {
    return this.#isShared ? withSlot(this.#atStore[kind], scope, work) : work();
  }

  use(): SlotUse[] {
    const useOf = (kind: SlotKind, slots: Semaphore): SlotUse[] => slots.use().map((use) => ({ ...use, kind }));
    const models = [...this.#providers.values()].flatMap((slots) => useOf("models", slots));
    const unwoken = useOf("sessions", this.wakeUps).map((use) => ({ ...use, held: 0 }));
    return [...useOf("sessions", this.sessions), ...unwoken, ...useOf("tools", this.tools), ...models];
  }

  #semaphore(kind: SlotKind, size: number): Semaphore {
    return new Semaphore((scope) => {
      this.#isShared ||= scope !== undefined;
      // A limit on calls may be all that a vendor or a tool can bear, so it is never exceeded, even if it is one.
      const total = kind === "sessions" ? sharedSize(size, this.#isShared) : size;
      return { total, own: ownLimit(this.#concurrency, kind, scope), isShared: this.#isShared };
    });
  }
}

function perScope(own: number): Semaphore {
  return new Semaphore(() => ({ total: Infinity, own, isShared: false }));
}

async function withSlot<T>(slots: Semaphore, scope: Scope, work: () => Promise<T>): Promise<T> {
  let onGranted = (): void => {};
  const ticket = slots.take(() => onGranted(), scope);
  try {
    if (!ticket.granted)
      await new Promise<void>((resolve) => {
        onGranted = resolve;
      });
    return await work();
  } finally {
    ticket.release();
  }
}
