import { setMaxListeners } from "node:events";
import {
  type ExecuteOptions,
  type ExecutionResult,
  noteDelta,
  type Secrets,
  secretsOf,
  type Tool,
  type ToolTask,
} from "@agent/contracts";
import type { AgentPlan, ModelPlan } from "../core/agent-plan.ts";
import type { Work } from "../core/command.ts";
import type { SessionState } from "../core/state.ts";
import { type Finished, type Task, taskIdOf } from "../core/tasks.ts";
import type { Guarded } from "../features/guards/guarded.ts";
import { isProbing } from "../features/refusals/refusals.ts";
import type { Journal } from "../journal/journal.ts";
import type { AsyncContexts } from "./async-contexts.ts";
import type { DriverContext } from "./context.ts";
import type { DriverSlot } from "./driver-slot.ts";
import { perform, type TaskContext } from "./perform.ts";
import type { Ticket } from "./semaphore.ts";

/** A task that has ended, as middleware left it. `model` is the one that a model task went to. */
export type FinishedTask = Finished & Guarded & { model?: ModelPlan };

/** A task to start. `step` is its code, if it is a flow's step. */
export type Launch = { work: Work; task: Task; agent: AgentPlan; step?: Tool; model?: ModelPlan };

/** `write` is the task, if it is an attempt at a write. */
type Running = { write?: ToolTask; done: Promise<void>; finished?: FinishedTask };

/** One driver's tasks: those that wait for a slot, those that run, and those whose results are not yet stored. */
export class TaskPool {
  readonly #context: DriverContext;
  readonly #session: string;
  readonly #asyncContexts: AsyncContexts;
  readonly #slot: DriverSlot;
  readonly #wake: () => void;
  readonly #scope: () => string | undefined;
  readonly #tickets = new Map<string, Ticket>();
  readonly #running = new Map<string, Running>();
  /** By run id, one controller for all of the run's abortable tasks, since a signal is costly to make. */
  readonly #abortable = new Map<string, AbortController>();

  constructor(
    context: DriverContext,
    journal: Journal,
    asyncContexts: AsyncContexts,
    slot: DriverSlot,
    wake: () => void,
  ) {
    this.#context = context;
    this.#session = journal.session;
    this.#scope = () => journal.state.scope;
    this.#asyncContexts = asyncContexts;
    this.#slot = slot;
    this.#wake = wake;
  }

  get isEmpty(): boolean {
    return this.#running.size === 0;
  }

  isRunning(id: string): boolean {
    const running = this.#running.get(id);
    return running !== undefined && !running.finished;
  }

  /** Whether the work has a slot. If not, it joins the queue. Its start is recorded only once it has one. */
  hasSlot(work: Work, provider?: string): boolean {
    if (!this.#slot.take()) return false;
    if (work.kind === "prepare" || work.kind === "check" || work.kind === "delegate") return true;
    const { slots } = this.#context;
    const id = taskIdOf(work);
    const semaphore = provider === undefined ? slots.tools : slots.provider(provider);
    const ticket = this.#tickets.get(id) ?? semaphore.take(this.#wake, this.#scope());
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

  launch({ work, task, agent, step, model }: Launch, state: SessionState): void {
    const ticket = this.#tickets.get(task.id);
    this.#tickets.delete(task.id);
    const isWrite = task.kind === "tool" && work.kind === "execute" && work.call.prepared?.effect === "write";
    const write = isWrite ? task : undefined;
    const done = this.#perform(task, { run: work.run, agent, state, step }, this.#signalFor(work), write).then(
      (finished) => {
        ticket?.release();
        running.finished = { ...finished, model };
        this.#wake();
      },
    );
    const running: Running = { write, done };
    this.#running.set(task.id, running);
  }

  results(): FinishedTask[] {
    const results: FinishedTask[] = [];
    for (const { finished } of this.#running.values()) if (finished) results.push(finished);
    return results;
  }

  /** Drops these finished tasks. Call it only once their results are stored. */
  forget(results: readonly Finished[]): void {
    for (const { task } of results) this.#running.delete(task.id);
  }

  /**
   * Aborts the model calls and reads of these runs. Whatever may be changing something is left to finish or time out.
   */
  abort(isOver: (run: string) => boolean): void {
    for (const [run, aborter] of this.#abortable) {
      if (!isOver(run)) continue;
      if (!this.isEmpty) aborter.abort();
      this.#abortable.delete(run);
    }
  }

  /**
   * Ends all tasks, for a driver that can no longer append. Writes are waited for, and their results are recorded as
   * late.
   */
  async abandon(): Promise<void> {
    this.keepQueued(new Set());
    this.abort(() => true);
    const { overdueWrites, outages } = this.#context;
    const end = async (running: Running): Promise<void> => {
      const { write } = running;
      if (write && !running.finished) overdueWrites.add(write);
      await running.done;
      const result = running.finished?.result;
      // If the store is too slow for a closing engine, the result is still recorded once it answers.
      if (write && result && !hasOutlivedTimeout(result))
        await outages.bounded(overdueWrites.end(write, result)).catch(() => {});
    };
    await Promise.all([...this.#running.values()].map(end));
    this.#running.clear();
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

  async #perform(task: Task, about: TaskContext, signal: AbortSignal, write?: ToolTask): Promise<FinishedTask> {
    const { secrets, onDelta, observeDelta, overdueWrites } = this.#context;
    const { runId: run, seq } = task.contextRef;
    const startedAt = this.#context.clock.now();
    const said = { text: "", reasoning: "" };
    const isMuted = isProbing(about.run);
    let streamed = false;
    let hasEnded = false;
    const inContext = this.#asyncContexts.of(about.run);
    const options: ExecuteOptions = {
      signal,
      onDelta: ({ type, text }) => {
        if (isMuted) return;
        streamed = true;
        noteDelta();
        onDelta(this.#session, { type, text, run, seq, before: said[type] });
        said[type] += text;
        observeDelta?.(this.#session, about.state.scope, about.run, { type, text }, inContext);
      },
      onLate: (late) => {
        hasEnded = true;
        if (write) void overdueWrites.end(write, late);
      },
    };
    const performed = await inContext(() => perform(this.#context, task, about, options));
    if (write && !hasEnded && hasOutlivedTimeout(performed.result)) overdueWrites.add(write);
    return {
      ...performed,
      task,
      result: withoutSecretCalls(performed.result, secretsOf(secrets, about.state.scope)),
      streamed,
      startedAt,
    };
  }
}

/**
 * Removes a reply's calls if any holds a configured credential, and gives the reply a problem. The journal would redact
 * the credential, and a call must never run with other arguments than the model gave.
 */
function withoutSecretCalls(result: ExecutionResult, secrets: Secrets): ExecutionResult {
  if (result.status !== "success" || result.output.type !== "reply") return result;
  const { content } = result.output;
  if (!content.some((part) => part.type === "call" && secrets.foundIn(part.arguments))) return result;
  const message = "A call held a configured credential, so nothing ran. Leave it out.";
  const problem = { code: "credential_in_call", message };
  return { ...result, output: { ...result.output, content: content.filter((part) => part.type !== "call"), problem } };
}

function hasOutlivedTimeout(result: ExecutionResult): boolean {
  return result.status !== "success" && result.error.stillRunning === true;
}

function changesThings(work: Work): boolean {
  return work.kind === "execute" && work.call.prepared?.effect !== "read";
}
