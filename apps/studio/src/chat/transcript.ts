import {
  type Answer,
  type CloseReason,
  type Ending,
  type Interrupt,
  type Json,
  type Message,
  outputText,
  parseJson,
  type RunEvent,
  type Usage,
} from "@agent/contracts";

/** `isStopped` marks a reply that was cut short because its run was stopped. */
export type ReplyEntry = { type: "reply"; text: string; reasoning: string; isStopped?: boolean };
export type NoteEntry = { type: "note"; text: string };
export type InterruptEntry = { type: "interrupt"; interrupt: Interrupt; answer?: Answer; closed?: CloseReason };
export type CallEntry = {
  type: "call";
  tool: string;
  input: Json;
  status: "waiting" | "running" | "ok" | "error" | "denied" | "not run" | "no result";
  output?: string;
  durationMs?: number;
  /** A person was asked about this call, and so will want to see how it went. */
  wasAsked?: boolean;
  /** The child runs that this call started. */
  threads: Thread[];
};
/** A child run goes on, after it has waited for a person. */
export type ChildEntry = { type: "child"; agent: string; thread: Thread };
export type Entry = ReplyEntry | CallEntry | InterruptEntry | ChildEntry | NoteEntry;

/**
 * What one run said and did from the time `at`, until it ended or had to wait. `live` is the reply that is being
 * written, and `output` is the run's, unless that only repeats its last reply.
 */
export type Thread = { at: string; entries: Entry[]; live?: ReplyEntry; output?: Json };

/** A run of the transcript. If it `hasWaited`, its next entry begins a new thread. */
type Speaker = {
  agent: string;
  parent?: Speaker;
  thread: Thread;
  hasWaited?: boolean;
  calls: CallEntry[];
  lastText?: string;
  /** The live reply that has just been retracted. The next event tells whether that was because the run was stopped. */
  retracted?: ReplyEntry;
};

/**
 * Builds a conversation from a run's events, given in order. It reads in the order of time: what happens after a person
 * has been asked comes below the question, and never in a call or a child run further up. A child run's interrupts go
 * in the top-level thread, so that the user sees them.
 */
export class Transcript {
  input: Message[] | undefined;
  ending: (Ending & { usage: Usage }) | undefined;
  /** The top-level run's threads. It has another for each time that it went on after a pause or a failure. */
  readonly threads: Thread[] = [];
  readonly #speakers = new Map<string, Speaker>();
  /** `thread` is the one that shows the call. None does while a person is being asked about it. */
  readonly #calls = new Map<string, { call: CallEntry; thread?: Thread }>();
  readonly #interrupts = new Map<string, { entry: InterruptEntry; callId?: string }>();
  /** The time of the latest event. */
  #now = "";

  onEvent(event: RunEvent): void {
    this.#now = event.at;
    if (event.type === "run.queued") this.#addSpeaker(event);
    const speaker = this.#speakers.get(event.runId);
    if (!speaker) return;
    this.#forReply(speaker, event);
    this.#forCall(speaker, event);
    this.#forInterrupt(speaker, event);
    this.#forRun(speaker, event);
    const text = noteAbout(event);
    if (text) this.#threadOf(speaker).entries.push({ type: "note", text });
  }

  /** Discards the live text. Call it when a new stream opens, since that sends the text again. */
  forgetDeltas(): void {
    for (const { thread } of this.#speakers.values()) thread.live = undefined;
  }

  #addSpeaker({ runId, parentRunId = "", data }: RunEvent & { type: "run.queued" }): void {
    const thread: Thread = { at: this.#now, entries: [] };
    const parent = this.#speakers.get(parentRunId);
    this.#speakers.set(runId, { agent: data.agent, parent, thread, calls: [] });
    if (this.threads.length === 0) {
      this.input = data.input;
      this.threads.push(thread);
    }
    if (!parent || data.callId === undefined) return;
    const call = this.#call(parent, data.callId, data.agent, null);
    call.status = "running";
    call.threads.push(thread);
  }

  /** The thread that the run's next entry goes in. */
  #threadOf(speaker: Speaker): Thread {
    if (!speaker.hasWaited) return speaker.thread;
    const thread: Thread = { at: this.#now, entries: [] };
    if (speaker.parent) this.#threadOf(rootOf(speaker)).entries.push({ type: "child", agent: speaker.agent, thread });
    else this.threads.push(thread);
    Object.assign(speaker, { thread, hasWaited: false });
    return thread;
  }

  #forReply(speaker: Speaker, event: RunEvent): void {
    switch (event.type) {
      case "text.delta":
      case "reasoning.delta": {
        const thread = this.#threadOf(speaker);
        thread.live ??= { type: "reply", text: "", reasoning: "" };
        thread.live[event.type === "text.delta" ? "text" : "reasoning"] += event.data.text;
        return;
      }
      case "model.finished": {
        const { text, reasoning, calls } = event.data;
        speaker.thread.live = undefined;
        this.#addReply(speaker, { type: "reply", text, reasoning });
        for (const call of calls)
          this.#call(speaker, call.callId, call.tool, parseJson(call.arguments) ?? call.arguments);
        return;
      }
      case "text.retracted":
        speaker.retracted = speaker.thread.live;
        speaker.thread.live = undefined;
        return;
      case "model.failed": {
        // Text that a guard had yet to check is not stored, so only a page that saw it live can keep it.
        const seen = event.data.error.code === "cancelled" ? speaker.retracted : undefined;
        const text = event.data.text ?? seen?.text ?? "";
        speaker.thread.live = undefined;
        this.#addReply(speaker, { type: "reply", text, reasoning: seen?.reasoning ?? "", isStopped: true });
        return;
      }
      case "model.started":
      case "run.finished":
        speaker.retracted = undefined;
        speaker.thread.live = undefined;
    }
  }

  #addReply(speaker: Speaker, reply: ReplyEntry): void {
    if (!reply.text.trim() && !reply.reasoning.trim()) return;
    speaker.lastText = reply.text;
    this.#threadOf(speaker).entries.push(reply);
  }

  #forCall(speaker: Speaker, event: RunEvent): void {
    if (event.type === "tool.started") {
      const { callId, tool, input } = event.data;
      Object.assign(this.#call(speaker, callId, tool, input), { input, status: "running" });
    } else if (event.type === "tool.finished") {
      const { callId, tool, output, isError, durationMs } = event.data;
      Object.assign(this.#call(speaker, callId, tool, null), { output, durationMs, status: isError ? "error" : "ok" });
    } else if (event.type === "tool.failed" || event.type === "tool.reconciled") {
      const call = this.#call(speaker, event.data.callId, event.data.tool, null);
      if (event.type === "tool.failed") call.status = event.data.retryAt ? "waiting" : "no result";
      else if (event.data.happened) Object.assign(call, { status: "ok", output: event.data.output });
    }
  }

  #forInterrupt(speaker: Speaker, event: RunEvent): void {
    if (event.type === "interrupt.opened") this.#open(speaker, event.data.interrupt, event.data.callId);
    if (event.type !== "interrupt.answered" && event.type !== "interrupt.closed") return;
    const { entry, callId } = this.#interrupts.get(event.data.interruptId) ?? {};
    if (!entry) return;
    if (event.type === "interrupt.answered") entry.answer = event.data.answer;
    else entry.closed = event.data.reason;
    if (callId === undefined) return;
    const call = this.#call(speaker, callId, entry.interrupt.tool ?? "", (entry.interrupt.input ?? null) as Json);
    call.wasAsked = true;
    const isRefused = entry.answer?.type === "deny" || entry.closed === "expired";
    // A call that has run stays so, even if a person then keeps its result from the model.
    if (isRefused && call.status === "waiting") call.status = "denied";
    if (entry.answer?.type === "reply" || entry.answer?.type === "happened") call.status = "ok";
  }

  /** Adds the interrupt, which stands for its call until it has ended. */
  #open(speaker: Speaker, interrupt: Interrupt, callId: string | undefined): void {
    const earlier = this.#interrupts.get(interrupt.id)?.entry;
    if (earlier) Object.assign(earlier, { interrupt, answer: undefined, closed: undefined });
    else {
      const entry: InterruptEntry = { type: "interrupt", interrupt };
      this.#interrupts.set(interrupt.id, { entry, callId });
      this.#threadOf(rootOf(speaker)).entries.push(entry);
    }
    const shown = this.#calls.get(callId ?? "");
    if (shown?.thread) {
      shown.thread.entries.splice(shown.thread.entries.indexOf(shown.call), 1);
      shown.thread = undefined;
    }
    for (let child = speaker; child.parent; child = child.parent) child.hasWaited = true;
  }

  #forRun(speaker: Speaker, event: RunEvent): void {
    const isRoot = !speaker.parent;
    if (event.type === "run.handed") speaker.agent = event.data.agent;
    if (event.type === "run.resumed" && isRoot) this.ending = undefined;
    if (event.type === "run.paused" && isRoot) for (const one of this.#speakers.values()) one.hasWaited = true;
    if (event.type !== "run.finished") return;
    for (const call of speaker.calls) {
      if (call.status === "waiting") call.status = "not run";
      if (call.status === "running") call.status = "no result";
    }
    const ending = event.data;
    // The two differ for a flow, for structured output, and after a guard has changed the answer.
    if (ending.status === "done" && outputText(ending.output).trim() !== speaker.lastText?.trim())
      this.#threadOf(speaker).output = ending.output;
    if (isRoot) this.ending = ending;
    speaker.hasWaited = true;
  }

  /**
   * Finds or adds a call's entry, and shows it if it is not shown. A flow's step is announced by no model reply, so its
   * entry is added at its first event.
   */
  #call(speaker: Speaker, callId: string, tool: string, input: Json): CallEntry {
    let known = this.#calls.get(callId);
    if (!known) {
      known = { call: { type: "call", tool, input, status: "waiting", threads: [] } };
      this.#calls.set(callId, known);
      speaker.calls.push(known.call);
    }
    if (!known.thread) {
      known.thread = this.#threadOf(speaker);
      known.thread.entries.push(known.call);
    }
    return known.call;
  }
}

function rootOf(speaker: Speaker): Speaker {
  return speaker.parent ? rootOf(speaker.parent) : speaker;
}

function noteAbout(event: RunEvent): string | undefined {
  switch (event.type) {
    case "run.handed":
      return `Handed to ${event.data.agent}.`;
    case "model.finished":
      if (event.data.problem) return `The model was told: ${event.data.problem}`;
      return event.data.finish === "length" ? "The reply was cut off at the output limit." : undefined;
    case "model.failed":
      if (event.data.fallback) return `${event.data.error.message} Falling back to ${event.data.fallback}.`;
      return event.data.retryAt && `${event.data.error.message} Trying again.`;
    case "tool.failed":
      return event.data.retryAt && `${event.data.error.message} Trying again.`;
    case "context.omitted":
      return `The model would not take these, so they are left out from here on: ${event.data.pieces.join("; ")}.`;
    case "context.compacted":
      return `The conversation was compacted from ${event.data.tokensBefore} to ${event.data.tokensAfter} tokens.`;
    default:
      return undefined;
  }
}
