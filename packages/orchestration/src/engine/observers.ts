import {
  type Clock,
  type Delta,
  messageOf,
  type Observed,
  type Observer,
  type RunEvent,
  type Store,
} from "@agent/contracts";
import { callsOf, findCall, findRun, isFlow, isUnfinished } from "../core/lookups.ts";
import type { Run } from "../core/state.ts";
import { iso, waitAtMost } from "../core/time.ts";
import type { AsyncContext, AsyncContexts } from "../driver/async-contexts.ts";
import type { Ports } from "../driver/context.ts";
import { eventWithBytes, needsBytes } from "../features/attachments/load.ts";
import { isJustHanded } from "../features/handoffs/handoffs.ts";
import type { Change } from "../journal/index-rows.ts";
import { ruleFor } from "../machine/features.ts";
import type { Report } from "./context.ts";

type Hook = keyof Observer;
/** An event that waits to be given to the observers, with the hooks to call besides `onEvent`. */
type Delivery = { hooks: Hook[]; event: RunEvent; about: Observed; inContext: AsyncContext };

/** How long closing waits for observers that are still at work. */
const closingMs = 2_000;

const hookFor: Partial<Record<RunEvent["type"], Hook>> = {
  "model.finished": "onModelCall",
  "model.failed": "onModelCall",
  "tool.started": "onToolCall",
  "tool.finished": "onToolResult",
};

/**
 * Calls the application's observers outside the driver's tick, and never waits for one, so a slow observer holds up
 * nothing.
 */
export class Observers {
  readonly #observers: readonly Observer[];
  readonly #clock: Clock;
  readonly #store: Store;
  readonly #report: Report;
  readonly #calls = new Set<Promise<unknown>>();
  #deliveries: Delivery[] = [];
  /** Set while an event waits for the bytes of its attachments, and the later ones wait for it. */
  #loading: Promise<void> | undefined;

  constructor(observers: readonly Observer[], { clock, store }: Pick<Ports, "clock" | "store">, report: Report) {
    this.#store = store;
    this.#clock = clock;
    this.#observers = observers;
    this.#report = report;
  }

  /** Queues the public events for what this process has just appended. */
  onAppend(changes: readonly Change[], asyncContexts: AsyncContexts): void {
    for (const { session, before, event, after } of changes) {
      const [was, run] = [findRun(before, event.run), findRun(after, event.run)];
      if (event.type === "run.continued" && (!was || isJustHanded(was))) continue;
      const body = ruleFor(event.type)?.toPublic?.(event, (call) => findCall(run, call)?.prepared?.input);
      if (!body) continue;
      const hooks = [
        event.type === "model.started" && event.attempt === 1 ? "onStepStart" : hookFor[body.type],
        run && was && endsStep(was, run, event.type === "model.replied") ? "onStepEnd" : undefined,
      ] as const;
      // A late result can come after its run has left the state.
      const about = observed(session, after.scope, run ?? was);
      const place = { id: String(after.seq), at: iso(event.at), runId: event.run, ...parentOf(run) };
      const inContext = asyncContexts.of(run ?? was);
      this.#queue({
        hooks: hooks.filter((hook) => hook !== undefined),
        event: { ...body, ...place },
        about,
        inContext,
      });
    }
  }

  onDelta(session: string, scope: string | undefined, run: Run, { type, text }: Delta, inContext: AsyncContext): void {
    const place = { at: iso(this.#clock.now()), runId: run.id, ...parentOf(run) };
    const event = { type: `${type}.delta`, ...place, data: { text } } as const;
    this.#queue({ hooks: [], event, about: { ...observed(session, scope, run), step: run.steps + 1 }, inContext });
  }

  async close(): Promise<void> {
    this.#deliver();
    const delivered = async (): Promise<unknown> => {
      while (this.#loading) await this.#loading;
      return Promise.all(this.#calls);
    };
    await waitAtMost(this.#clock, closingMs, delivered());
  }

  #queue(delivery: Delivery): void {
    if (this.#deliveries.push(delivery) === 1) setImmediate(() => this.#deliver());
  }

  #deliver(): void {
    if (this.#loading) return;
    const stop = this.#deliveries.findIndex(({ event }) => needsBytes(event));
    for (const delivery of this.#deliveries.splice(0, stop === -1 ? Infinity : stop)) this.#tell(delivery);
    const next = stop === -1 ? undefined : this.#deliveries.shift();
    if (next) this.#loading = this.#tellWithBytes(next);
  }

  async #tellWithBytes(delivery: Delivery): Promise<void> {
    const { event, about } = delivery;
    await eventWithBytes(this.#store, about, event).then(
      (whole) => this.#tell({ ...delivery, event: whole }),
      (error) => this.#report("an event's attachments could not be read", forLog(about, error)),
    );
    this.#loading = undefined;
    this.#deliver();
  }

  #tell(delivery: Delivery): void {
    for (const observer of this.#observers)
      for (const hook of ["onEvent", ...delivery.hooks] as const)
        if (observer[hook]) delivery.inContext(() => this.#call(observer, hook, delivery));
  }

  #call(observer: Observer, hook: Hook, { event, about }: Delivery): void {
    const watch = observer[hook] as Observer["onEvent"];
    const call = (async () => watch?.call(observer, structuredClone(event), { ...about }))()
      .catch((error) => this.#report("an observer failed", { hook, ...forLog(about, error) }))
      .finally(() => this.#calls.delete(call));
    this.#calls.add(call);
  }
}

function observed(session: string, scope: string | undefined, run: Run | undefined): Observed {
  const { traceId = "", agent = "", steps = 0, model, user } = run ?? {};
  return { session, scope, ...(user && { user: user.id }), traceId, agent, step: steps + (model?.started ? 1 : 0) };
}

/** The user is left out, because erasing a user cannot reach a log. */
function forLog({ user: _, ...about }: Observed, error: unknown): Omit<Observed, "user"> & { error: string } {
  return { ...about, error: messageOf(error) };
}

function parentOf(run: Run | undefined): { parentRunId?: string } {
  return run?.parent ? { parentRunId: run.parent.run } : {};
}

/**
 * Whether the event that turned `was` into `run` ended a step, as a reply with no calls or the last call's result does.
 */
function endsStep(was: Run, run: Run, hasReplied: boolean): boolean {
  if (isFlow(run) || callsOf(run).some(isUnfinished)) return false;
  return hasReplied || callsOf(was).some(isUnfinished);
}
