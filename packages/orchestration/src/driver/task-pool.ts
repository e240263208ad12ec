import { setMaxListeners } from "node:events";
import type { ExecutionResult, Tool, ToolTask } from "@agent/contracts";
import type { AgentPlan } from "../journal/manifest.ts";
import type { Work } from "../machine/command.ts";
import type { SessionState } from "../machine/state.ts";
import type { DriverContext } from "./context.ts";
import type { Finished, Task } from "./finished.ts";
import { withoutSecretCalls } from "./model-results.ts";
import { perform, type Setting } from "./perform.ts";
import type { Ticket } from "./semaphore.ts";
import { taskIdOf } from "./tasks.ts";

/** `step` is the task's code, if it is a flow's. */
export type Launch = { work: Work; task: Task; agent: AgentPlan; step?: Tool };

/** `write` is the task, if it is an attempt at a write. */
type Flight = { write?: ToolTask; done: Promise<void>; finished?: Finished };

/** One driver's tasks: those that wait for a slot, those that run, and those whose results are not yet stored. */
export class TaskPool {
  readonly #context: DriverContext;
  readonly #session: string;
  readonly #wake: () => void;
  readonly #tickets = new Map<string, Ticket>();
  readonly #flights = new Map<string, Flight>();
  /** One for all of a run's tasks that may be aborted, since a signal is costly to make. */
  readonly #abortable = new Map<string, AbortController>();

  constructor(context: DriverContext, session: string, wake: () => void) {
    this.#context = context;
    this.#session = session;
    this.#wake = wake;
  }

  get isEmpty(): boolean {
    return this.#flights.size === 0;
  }

  isRunning(id: string): boolean {
    const flight = this.#flights.get(id);
    return flight !== undefined && !flight.finished;
  }

  /** Whether the work has a slot. If not, it joins the queue. Its start is recorded only once it has one. */
  hasSlot(work: Work, provider?: string): boolean {
    if (work.kind === "prepare") return true;
    const { slots } = this.#context;
    const id = taskIdOf(work);
    const semaphore = provider === undefined ? slots.tools : slots.provider(provider);
    const ticket = this.#tickets.get(id) ?? semaphore.take(this.#wake);
    this.#tickets.set(id, ticket);
    return ticket.granted;
  }

  /** Gives up every place in a queue but these. */
  keepQueued(ids: ReadonlySet<string>): void {
    for (const [id, ticket] of this.#tickets) {
      if (ids.has(id)) continue;
      ticket.release();
      this.#tickets.delete(id);
    }
  }

  launch({ work, task, agent, step }: Launch, state: SessionState): void {
    const ticket = this.#tickets.get(task.id);
    this.#tickets.delete(task.id);
    const isWrite = task.kind === "tool" && work.kind === "execute" && work.call.prepared?.effect === "write";
    const write = isWrite ? task : undefined;
    const done = this.#perform(task, { run: work.run, agent, state, step }, this.#signalFor(work), write).then(
      (finished) => {
        ticket?.release();
        flight.finished = finished;
        this.#wake();
      },
    );
    const flight: Flight = { write, done };
    this.#flights.set(task.id, flight);
  }

  results(): Finished[] {
    const results: Finished[] = [];
    for (const { finished } of this.#flights.values()) if (finished) results.push(finished);
    return results;
  }

  /** Call once the results are stored. */
  forget(results: readonly Finished[]): void {
    for (const { task } of results) this.#flights.delete(task.id);
  }

  /** Aborts the model calls and reads of these runs. Whatever may be changing something is left to finish or time out. */
  abort(isOver: (run: string) => boolean): void {
    for (const [run, aborter] of this.#abortable) {
      if (!isOver(run)) continue;
      if (!this.isEmpty) aborter.abort();
      this.#abortable.delete(run);
    }
  }

  /** For a driver that can append no more: its writes are waited for, and their results recorded as late. */
  async abandon(): Promise<void> {
    this.keepQueued(new Set());
    this.abort(() => true);
    const { stragglers } = this.#context;
    for (const flight of this.#flights.values()) {
      const { write } = flight;
      if (write && !flight.finished) stragglers.add(write);
      await flight.done;
      const result = flight.finished?.result;
      if (write && result && !isStillRunning(result)) await stragglers.end(write, result);
    }
    this.#flights.clear();
  }

  #signalFor(work: Work): AbortSignal {
    if (changesThings(work)) return new AbortController().signal;
    let aborter = this.#abortable.get(work.run.id);
    if (!aborter) {
      aborter = new AbortController();
      setMaxListeners(0, aborter.signal);
      this.#abortable.set(work.run.id, aborter);
    }
    return aborter.signal;
  }

  async #perform(task: Task, about: Setting, signal: AbortSignal, write: ToolTask | undefined): Promise<Finished> {
    const { secrets, onDelta, observeDelta, stragglers } = this.#context;
    const { runId: run, seq } = task.contextRef;
    const startedAt = this.#context.clock.now();
    const said = { text: "", reasoning: "" };
    let streamed = false;
    let hasEnded = false;
    const performed = await perform(this.#context, task, about, {
      signal,
      agent: about.agent,
      onDelta: ({ type, text }) => {
        streamed = true;
        onDelta(this.#session, { type, text, run, seq, before: said[type] });
        said[type] += text;
        observeDelta?.(this.#session, about.state.scope, about.run, { type, text });
      },
      onLate: (late) => {
        hasEnded = true;
        if (write) void stragglers.end(write, late);
      },
    });
    if (write && !hasEnded && isStillRunning(performed.result)) stragglers.add(write);
    return { ...performed, task, result: withoutSecretCalls(performed.result, secrets), streamed, startedAt };
  }
}

function isStillRunning(result: ExecutionResult): boolean {
  return result.status !== "success" && result.error.stillRunning === true;
}

function changesThings(work: Work): boolean {
  return work.kind === "execute" && work.call.prepared?.effect !== "read";
}
