import { hash } from "node:crypto";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import {
  BelayError,
  type Clock,
  canonicalJson,
  isBelayError,
  type Json,
  messageOf,
  parseJson,
  type RunError,
  textOf,
  toTaskError,
} from "@agent/contracts";
import type { FlowPort, Step } from "../../core/agent-plan.ts";
import type { CallResult } from "../../core/events.ts";
import { type History, itemsOf } from "../../core/history.ts";
import { callsOf } from "../../core/lookups.ts";
import type { Run } from "../../core/state.ts";
import type { Guarded } from "../../features/guards/guarded.ts";
import { flowOf, type SettledStep } from "./flow.ts";

/** A step that the function has asked for. `fingerprint` is a hash of its name and signature. */
export type AskedStep = Step & { fingerprint: string };

/**
 * How a flow's function ended. `asks` is a guard's reason to show the output to a person first. `retry` names the
 * failed steps that resuming the run tries again.
 */
export type FlowEnd = Pick<Guarded, "charges"> &
  ({ output: Json; asks?: string } | { error: RunError; retry?: string[] });

/**
 * Where a flow's function stands. While it is `busy`, look again at `until` or when woken. When it is `blocked`, it
 * waits for its steps, and `fresh` gives the first `most` of those that the journal does not have yet.
 */
export type FlowStatus =
  | { type: "busy"; until?: number }
  | { type: "blocked"; fresh(most: number): AskedStep[] }
  | ({ type: "ended" } & FlowEnd);

/** Settles the promise that a flow's function holds for one of its steps. */
export type StepPromise = { resolve(value: Json | undefined): void; reject(error: unknown): void };

/**
 * How long the function may wait for something that is not a step. The shorter limit applies during a replay, when it
 * has open steps and has yet to ask for the next stored one.
 */
const [longestIdleMs, longestIdleInReplayMs] = [60_000, 2_000];

/**
 * One call of a flow's function. The function is given the results of its steps in the journal's order, one in each
 * turn of the event loop, whether they came just now or before a restart. So it takes the same path every time, even
 * where it races steps against each other.
 */
export class LiveFlow {
  readonly #clock: Clock;
  /** Undefined while the function is set aside, with no driver. */
  #wake: (() => void) | undefined;
  /** The fingerprints of the journal's steps that the function has yet to come to. */
  readonly #expected = new Map<string, string>();
  readonly #ended = new Set<string>();
  readonly #names = new Set<string>();
  readonly #waiters = new Map<string, StepPromise & { step: AskedStep }>();
  /** The steps that the stored run does not have yet. They are stored in this order, and the run counts them. */
  readonly #fresh: AskedStep[] = [];
  /**
   * The steps that have failed since the function last asked for one. If it throws now, these are taken to be the
   * cause.
   */
  #unhandled: string[] = [];
  #run: Run;
  /** How many of the ended steps' results the function has been given. */
  #delivered = 0;
  #elapsedMs = 0;
  #inBackground = 0;
  #isDelivering = false;
  #idleSince: number;
  #end: FlowEnd | undefined;

  constructor(run: Run, clock: Clock, wake: () => void) {
    this.#clock = clock;
    this.#idleSince = clock.now();
    this.#run = run;
    this.#wake = wake;
    for (const { name, fingerprint } of itemsOf(this.#settled)) {
      this.#expected.set(name, fingerprint);
      this.#ended.add(name);
    }
    for (const { tool, prepared } of callsOf(run)) this.#expected.set(tool, prepared?.fingerprint ?? "");
  }

  /** Calls the function. `finish` is given what it returns, and makes the flow's end of that. */
  start(
    call: (port: Pick<FlowPort, "step" | "elapsedMs">) => Promise<Json>,
    finish: (output: Json) => Promise<FlowEnd>,
  ): void {
    const returned = (output: Json): void => {
      if (!this.#wake) this.discard();
      else if (this.#expected.size > 0) this.#stop(this.#skipped());
      else if (!this.#end) this.#background(finish(output).then((end) => this.#stop(end)));
    };
    const threw = (error: unknown): void => {
      const undelivered = itemsOf(this.#settled)
        .slice(this.#delivered)
        .filter(({ result }) => result.isError);
      // If the function throws part-way through a replay, later steps may rest on any of the failures, so none is
      // retried.
      const retry = this.#expected.size > 0 ? [] : [...this.#unhandled, ...undelivered.map(({ name }) => name)];
      const own = `Flow "${this.#run.agent}" threw: ${messageOf(error).replace(/(?<![.?!])$/, ".")} Fix that, then resume.`;
      const { code, message } = isBelayError(error) ? toTaskError(error) : { code: "flow_threw", message: own };
      this.#stop({ retry, error: { code, message } });
    };
    // Yield first, so that the user's code does not run inside the driver's tick.
    this.#background(
      yieldToEventLoop().then(() => {
        if (!this.#end)
          call({ step: (step) => this.#ask(step), elapsedMs: () => this.#elapsedMs }).then(returned, threw);
      }),
    );
  }

  /** Takes in the run as it is now stored, and gives the function the results of any steps that have ended. */
  follow(run: Run): void {
    if (run === this.#run) return;
    this.#fresh.splice(0, run.steps - this.#run.steps);
    this.#run = run;
    if (this.#delivered < this.#settled.length) void this.#deliver();
  }

  /** Leaves the function waiting for its steps, with no driver. If it goes on by itself meanwhile, it is abandoned. */
  setAside(): void {
    this.#wake = undefined;
  }

  /**
   * Takes up a function that was set aside. Returns false if it is no longer where calling it again would bring it, as
   * when another process has taken the run further or has tried a failed step again.
   */
  takeUp(run: Run, wake: () => void): boolean {
    const last = this.#delivered - 1;
    const hasSameResults = flowOf(run).settled.shared[last] === this.#settled.shared[last];
    if (this.#end || !this.isReplayed || run.steps !== this.#run.steps || !hasSameResults) return false;
    this.#wake = wake;
    this.follow(run);
    wake();
    return true;
  }

  /** Abandons the function. Its open steps never settle, so it never goes on. */
  discard(): void {
    this.#stop({ error: { code: "cancelled", message: "Cancelled." } });
  }

  /** Whether the function has asked for every step that the journal has. Only then is the code of those steps known. */
  get isReplayed(): boolean {
    return this.#expected.size === 0 && this.#inBackground === 0;
  }

  step(name: string): AskedStep | undefined {
    return this.#waiters.get(name)?.step;
  }

  /** Where the function stands. `run` may come from a draft, and so be ahead of what `follow` was last given. */
  status(run: Run, now: number): FlowStatus {
    if (this.#end) return { type: "ended", ...this.#end };
    const isBehind = this.#delivered < flowOf(run).settled.length && this.#expected.size === 0;
    if (this.#inBackground > 0 || this.#isDelivering || isBehind) return { type: "busy" };
    const hasOpen = this.#waiters.size > 0;
    if (hasOpen && this.#expected.size === 0) {
      const drafted = run.steps - this.#run.steps;
      return { type: "blocked", fresh: (most) => this.#fresh.slice(drafted, drafted + most) };
    }
    const until = this.#idleSince + (hasOpen ? longestIdleInReplayMs : longestIdleMs);
    if (now < until) return { type: "busy", until };
    const message = `Flow "${run.agent}" has waited a minute for something that is no step. Put slow work in ctx.step, and waits in ctx.sleep.`;
    return { type: "ended", ...(hasOpen ? this.#skipped() : { error: { code: "flow_stuck", message } }) };
  }

  get #settled(): History<SettledStep> {
    return flowOf(this.#run).settled;
  }

  #ask(given: Step): Promise<Json | undefined> {
    const { name } = given;
    const fingerprint = hash("sha256", canonicalJson([name, given.signature]), "base64url").slice(0, 22);
    const stored = this.#expected.get(name);
    if (!this.#wake) this.discard();
    if (this.#names.has(name)) {
      const message = `Flow "${this.#run.agent}" has two steps named "${name}". Give each its own name, in a loop with the index in it, then resume.`;
      this.#stop({ error: { code: "duplicate_step", message } });
    } else if (stored !== undefined && stored !== fingerprint)
      this.#stop(this.#changed(`its step "${name}" is now of another kind, or has another input`));
    if (this.#end) return new Promise(() => {});

    const step = { ...given, fingerprint };
    this.#names.add(name);
    this.#expected.delete(name);
    this.#unhandled = [];
    if (stored === undefined) this.#fresh.push(step);
    if (given.load && !this.#ended.has(name)) this.#background(given.load());
    void this.#deliver();
    return new Promise((resolve, reject) => this.#waiters.set(name, { step, resolve, reject }));
  }

  /** Gives the function the results that it has not had, and stops at the first step that it has yet to ask for. */
  async #deliver(): Promise<void> {
    if (this.#isDelivering) return;
    this.#isDelivering = true;
    for (await yieldToEventLoop(); !this.#end && this.#delivered < this.#settled.length; await yieldToEventLoop()) {
      const { name, result, activeMs } = this.#settled.shared[this.#delivered] as SettledStep;
      const waiter = this.#waiters.get(name);
      // A result that no step is waiting for, or ever will be, would hold up all the later ones for good.
      if (!waiter && !this.#expected.has(name)) this.#stop(this.#changed(`it has no open step "${name}"`));
      if (!waiter) break;
      this.#delivered++;
      this.#elapsedMs = activeMs;
      this.#waiters.delete(name);
      if (result.isError) this.#unhandled.push(name);
      settleStep(waiter, name, result);
    }
    this.#isDelivering = false;
    this.#idleSince = this.#clock.now();
    this.#wake?.();
  }

  /**
   * Tracks work that Belay does for the function, which meanwhile counts as busy. If the work fails, the flow fails,
   * and the function cannot catch that.
   */
  #background(work: Promise<void>): void {
    this.#inBackground++;
    void work
      .catch((error) =>
        this.#stop({
          error: { code: isBelayError(error) ? toTaskError(error).code : "flow_threw", message: messageOf(error) },
        }),
      )
      .then(() => {
        this.#inBackground--;
        return this.#deliver();
      });
  }

  #stop(end: FlowEnd): void {
    this.#end ??= end;
    this.#wake?.();
  }

  #skipped(): FlowEnd {
    const [name] = this.#expected.keys();
    return this.#changed(`it no longer comes to its step "${name}" at that point`);
  }

  #changed(how: string): FlowEnd {
    const message = `Flow "${this.#run.agent}" has changed since this run began: ${how}. Put the code back and resume, or start a new run. Outside its steps, a flow must not depend on the clock, chance or the world.`;
    return { error: { code: "flow_changed", message } };
  }
}

/** Gives the function a step's value, or its failure. */
export function settleStep(waiter: StepPromise, name: string, { content, isError, code }: CallResult): void {
  const text = textOf(content);
  if (isError) waiter.reject(new BelayError(code ?? "step_failed", `Step "${name}" failed: ${text}`));
  else waiter.resolve(stepValue(text));
}

const textOrScrubbedNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|[-+.\de]*(?:\[redacted\][-+.\de]*)+/g;

/**
 * Parses a step's stored result. Redacting a secret inside a number leaves text that is not JSON, so such a number is
 * read as the string "[redacted]".
 */
function stepValue(text: string): Json | undefined {
  const value = parseJson(text);
  if (value !== undefined) return value;
  return parseJson(text.replace(textOrScrubbedNumber, (found) => (found.startsWith('"') ? found : '"[redacted]"')));
}
