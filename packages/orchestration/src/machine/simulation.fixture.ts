import { ToolError } from "@agent/contracts";
import { appendFaults, faulty } from "../faulty-store.fixture.ts";
import { askPerson, gate, mortal, scriptedModel, toolOf, transcript } from "../harness.fixture.ts";

// Two processes, one session, a bank and some people, all on a fake clock. A schedule says what happens next.

export const writes = {
  pay: { needsApproval: true },
  wire: { reconciles: true },
  mail: {},
  both: { needsApproval: true, reconciles: true },
};
const settleMs = 1000;
const tick = () => new Promise(setImmediate);
const pick = (list, index) => list[index % list.length];

export class Simulation {
  /** Every stored event, with the version of the tools in the process that appended it. */
  journal = [];
  /** The bank's own log of attempts at writes. */
  attempts = [];
  /** What the runtimes said that they had accepted. */
  accepted = { inputs: [], answers: [] };
  /** The errors that callers were given: by `start`, and while they waited for a run that had started. */
  errors = { starts: [], waits: [] };
  /** The faults of the store and the clock that have struck. */
  faults = [];
  /** What the processes' views of the store share. See `faulty`. */
  disk = {};
  surprises = [];
  processes = [];
  #graveyard = [];
  #inputs = 0;
  /** The process that last appended as the driver, unless another has taken the lease since. */
  #driver;

  /**
   * `layers` has the `clock`, `openStore` and `createRuntime` to use, fake or real, and `hasStoreFaults`.
   * With `keepSteps`, the history is compacted before nearly every request.
   */
  constructor(layers, replies, keepSteps = null) {
    this.layers = layers;
    this.context = keepSteps === null ? undefined : { plan: () => ({ keepSteps, summarize: "model" }) };
    const padding = keepSteps === null ? "" : " word".repeat(300);
    let next = 0;
    this.model = scriptedModel(async ({ messages }) => {
      await tick();
      const text = transcript(messages).join("\n");
      if (text.startsWith("system: Summarise")) return "A summary of no use. ".repeat(9);
      const pending = [...text.matchAll(/callId "(\w+)"/g)].map(([, id]) => id);
      const calls = (replies[next++] ?? []).map(({ name, n }) => {
        if (name === "withdraw_call") return { name, input: { callId: pending.at(-1 - n) ?? "none" } };
        return { name, input: name === "ask_person" ? { question: `question ${n}` } : { n } };
      });
      // The reply names its request, so that the journal shows what the model knew when it made each call.
      return {
        text: `request ${this.model.requests.findIndex((request) => request.messages === messages)}${padding}`,
        calls,
      };
    });
  }

  async boot(slot, version = "1") {
    this.store ??= await this.layers.openStore();
    const process = { version, countdown: undefined, thawed: undefined, wasFrozen: false, rewinds: 0 };
    const logging = {
      ...this.store,
      append: async (session, batch) => {
        if (this.journal.length > 20_000) throw new Error("The journal grows without end.");
        const result = await this.store.append(session, batch);
        const isOwnTakeover = this.#driver === process;
        if (result === "stored" && batch.epoch !== undefined) this.#driver = process;
        for (const event of result === "stored" ? batch.events.map((text) => JSON.parse(text)) : []) {
          this.journal.push({ ...event, version });
          if (event.type === "run.recovered" && isOwnTakeover) this.#note("A live process dropped its tasks' results.");
        }
        return result;
      },
      acquire: async (session, ttlMs) => {
        const epoch = await this.store.acquire(session, ttlMs);
        if (epoch !== undefined && this.#driver !== process) this.#driver = undefined;
        return epoch;
      },
    };
    process.life = mortal(logging, () =>
      process.countdown && process.countdown.appends-- === 0 ? process.countdown.when : undefined,
    );
    const failing = faulty(process.life.store, this.disk, () => {
      if (!process.fault || process.fault.appends-- !== 0) return undefined;
      this.faults.push(process.fault.name);
      return process.fault.name;
    });
    void process.life.died.then(() => this.#afterDeath(process));
    const freezable = Object.entries(failing).map(([name, method]) => [
      name,
      async (...args) => {
        while (process.thawed) await process.thawed.opened;
        const result = await method(...args);
        if (name === "append" && process.freezesOnAppend) this.#freeze(process);
        while (process.thawed) await process.thawed.opened;
        return result;
      },
    ]);
    const tools = Object.entries(writes).map(([name, options]) => this.#write(name, options, process));
    process.runtime = await this.layers.createRuntime({
      agents: [
        {
          name: "a",
          model: this.model,
          tools: [...tools, toolOf("look", "read", tick), askPerson()],
          approvalTimeoutMs: 20_000,
          context: this.context,
          limits: { steps: 30 },
        },
      ],
      store: Object.fromEntries(freezable),
      sweepMs: 2000,
      onInterrupt() {},
      logger: { debug() {}, info() {}, warn() {}, error: ({ error }) => this.#note(error) },
    });
    this.processes[slot] = process;
    this.#graveyard.push(process);
  }

  #write(name, { needsApproval, reconciles }, process) {
    const execute = ({ n }, { callId, idempotencyKey: key }) => {
      if (process.life.isDead) return Promise.reject(new Error("dead"));
      const { promise, ...settle } = withResolvers();
      const rivals = this.attempts.filter((other) => other.name === name && other.n === n);
      this.attempts.push({
        ...{ name, n, callId, key, process, ...settle },
        receipt: `<receipt ${this.attempts.length}>`,
        seq: this.journal.length,
        overlaps: rivals.some((other) => other.key === key && this.#isRunning(other) && !other.process.wasFrozen),
        // Some reach the bank at once, and the others only as they end.
        applied: this.attempts.length % 3 === 0,
      });
      return promise;
    };
    const reconcile = (_, { idempotencyKey }) => {
      const applied = this.attempts.findLast((attempt) => attempt.key === idempotencyKey && attempt.applied);
      return applied ? { happened: true, output: applied.receipt } : { happened: false };
    };
    return toolOf(name, "write", execute, {
      needsApproval,
      reconcile: reconciles ? reconcile : undefined,
      settleMs,
      timeoutMs: 500,
      version: process.version,
    });
  }

  #isRunning(attempt) {
    return !attempt.ended && !attempt.process.life.isDead;
  }

  /** What a crashed process had sent may still reach the bank. */
  #afterDeath(process) {
    for (const attempt of this.attempts.filter((one) => one.process === process && !one.ended && !one.applied)) {
      if (attempt.n === 0 || attempt.stuck) continue;
      attempt.inFlight = true;
      this.layers.clock.after(settleMs - 100, () => Object.assign(attempt, { applied: true, inFlight: false }));
    }
  }

  /** Nothing can stop a frozen process's write from landing after the settle time, so here none does. */
  #freeze(process) {
    Object.assign(process, { wasFrozen: true, freezesOnAppend: false, thawed: process.thawed ?? gate() });
    for (const attempt of this.attempts) if (attempt.process === process) attempt.stuck = true;
  }

  #thaw(process) {
    process.thawed?.open();
    Object.assign(process, { thawed: undefined, freezesOnAppend: false });
  }

  #note(message) {
    if (!/^dead\b|\. dead\b|An injected fault/.test(message)) this.surprises.push(message);
  }

  #send(request, onAccepted = () => {}) {
    request.then(onAccepted, ({ code, message }) => {
      if (!["already_answered", "expired", "withdrawn", "superseded"].includes(code)) this.#note(message);
    });
  }

  #start(process, id, waits) {
    const keepIn = (list) => (error) => {
      if (!process.life.isDead) list.push({ id, error });
    };
    const starting = process.runtime.start("a", id, { session: "s", runId: id });
    starting.catch(keepIn(this.errors.starts));
    this.#send(starting, (run) => {
      this.accepted.inputs.push(id);
      if (waits) run.outcome().catch(keepIn(this.errors.waits));
    });
  }

  #rewind(process, before) {
    process.rewinds++;
    this.#send(process.runtime.rewind("s", { before }).finally(() => process.rewinds--));
  }

  #setOutage(outage) {
    this.disk.outage = outage;
    if (outage) this.faults.push(outage);
  }

  /** Settling is timed by the clock, so nothing can be promised of a request that is on its way as that jumps ahead. */
  #shiftClock(ms) {
    for (const attempt of this.attempts) if (attempt.inFlight && ms > 0) attempt.applied = true;
    this.layers.clock.shift(ms);
    this.faults.push(ms > 0 ? "clock forward" : "clock back");
  }

  #end(attempt, how) {
    attempt.ended = true;
    if (how !== 2 && !attempt.stuck) attempt.applied = true;
    if (how === 1) attempt.reject(new Error("socket hang up"));
    else if (attempt.applied) attempt.resolve(attempt.receipt);
    else attempt.reject(new ToolError("declined"));
    attempt.threw = how === 1;
  }

  /** People are honest about what the bank shows now, and do not look while a request is known to be on its way. */
  #answer({ runtime }, { interrupt, call }, choice) {
    let answer = { type: "reply", value: `reply ${choice}` };
    if (interrupt.kind === "approval") {
      answer = [
        { type: "approve" },
        { type: "deny" },
        { type: "approve" },
        { type: "approve", input: { n: 100 + this.journal.findIndex((event) => event.interrupt === interrupt) } },
      ][choice];
    } else if (interrupt.kind === "unknown-outcome") {
      const same = this.attempts.filter(({ name, n }) => name === interrupt.tool && n === interrupt.input.n);
      const intent = this.journal.findLast((event) => event.type === "tool.started" && event.call === call);
      const attempt = intent ? same.findLast((one) => one.callId === call) : same.at(-1);
      if (same.some((one) => one.inFlight)) return;
      answer = attempt?.applied ? { type: "happened", output: attempt.receipt } : { type: "not-happened" };
      for (const one of same) if (!one.applied && this.#isRunning(one)) one.misjudged = true;
    }
    this.#send(runtime.answer(interrupt.id, answer), () => this.accepted.answers.push({ id: interrupt.id, answer }));
  }

  async do({ kind, slot, index, choice, ticks }) {
    if (this.processes[slot].life.isDead) await this.boot(slot, choice === 3 ? "2" : "1");
    const process = this.processes[slot];
    const run = pick(this.accepted.inputs, index);
    if (kind === "say") {
      const id = `input-${++this.#inputs}`;
      this.#start(process, id, choice === 1 && this.layers.hasStoreFaults);
    } else if (kind === "answer") {
      // Mostly a recent one, which may have been closed or answered since.
      const opened = this.journal.filter(({ type }) => type === "interrupt.opened").reverse();
      if (opened.length > 0) this.#answer(process, pick(opened, Math.max(0, index - 3)), choice);
    } else if (kind === "end") {
      const attempt = pick(
        this.attempts.filter((one) => this.#isRunning(one)),
        index,
      );
      if (attempt) this.#end(attempt, choice);
    } else if (kind === "wait") await this.layers.clock.advance([100, 600, 600, 1500, 1500, 4000, 4000, 21_000][index]);
    else if (kind === "cancel" && run) this.#send(process.runtime.cancel(run));
    else if (kind === "rewind" && run) this.#rewind(process, this.accepted.inputs.at(-1 - choice) ?? run);
    else if (kind === "resume" && run) this.#send(process.runtime.resume(run));
    else if (kind === "crash" && choice < 2) await process.life.kill();
    else if (kind === "crash") process.countdown = { appends: index, when: choice === 2 ? "before" : "after" };
    else if (kind === "freeze" && process.thawed) this.#thaw(process);
    else if (kind === "freeze" && choice < 2) this.#freeze(process);
    else if (kind === "freeze") process.freezesOnAppend = true;
    else if (kind === "outage") this.#setOutage(this.disk.outage ? undefined : pick(["full", "down"], choice));
    else if (kind === "mend") this.#setOutage(undefined);
    else if (kind === "fault") process.fault = { appends: index % 4, name: appendFaults[choice] };
    else if (kind === "clock") this.#shiftClock([-30_000, -2000, 2000, 30_000][choice]);
    for (let count = 0; count < ticks; count++) await tick();
  }

  /** Lets every write end and every person answer. Nobody calls `resume`: the timers and the sweep must do the rest. */
  async finish() {
    for (const process of this.#graveyard)
      this.#thaw(Object.assign(process, { countdown: undefined, fault: undefined }));
    this.#setOutage(undefined);
    for (let round = 0; round < 400; round++) {
      for (const slot of [0, 1]) await this.do({ kind: "nothing", slot, choice: 0, ticks: 2 });
      for (const attempt of this.attempts) if (this.#isRunning(attempt)) this.#end(attempt, 0);
      for (let count = 0; count < 2; count++) await tick();
      const open = await this.store.interrupts({ limit: 100 });
      for (const { id } of open) {
        this.#answer(
          this.processes[0],
          this.journal.findLast((event) => event.interrupt?.id === id),
          0,
        );
      }
      const runs = await this.store.runs({ limit: 100 });
      const hasEnded = open.length === 0 && runs.every(({ status }) => /done|cancelled|failed/.test(status));
      // What an outage has held up is tried again within a second or two, and may start a run or add a late result.
      const isRecovering = this.faults.length > 0 && round < 6;
      const isRewinding = this.processes.some(({ rewinds }) => rewinds > 0);
      if (hasEnded && !isRecovering && !isRewinding) return runs;
      for (let count = 0; count < 4; count++) await tick();
      await this.layers.clock.advance(round < 200 ? 400 : 2000);
    }
    throw new Error("The runs never ended.");
  }

  async close() {
    this.#setOutage(undefined);
    for (const process of this.#graveyard) {
      await process.life.kill();
      this.#thaw(process);
    }
    for (const attempt of this.attempts) attempt.reject(new Error("dead"));
    await Promise.all(this.#graveyard.map(({ runtime }) => runtime.close()));
    await this.store.close();
    this.layers.clock.clear();
  }
}

function withResolvers() {
  const settle = {};
  const promise = new Promise((resolve, reject) => Object.assign(settle, { resolve, reject }));
  return { promise, ...settle };
}
