import {
  type Answer,
  type CloseReason,
  type Ending,
  type Interrupt,
  isSameJson,
  type Json,
  type Message,
  parseJson,
  type RunEvent,
  type Usage,
} from "@agent/contracts";

export type ReplyEntry = { type: "reply"; text: string; reasoning: string };
export type NoteEntry = { type: "note"; text: string };
export type InterruptEntry = { type: "interrupt"; interrupt: Interrupt; answer?: Answer; closed?: CloseReason };
export type CallEntry = {
  type: "call";
  tool: string;
  input: Json;
  status: "waiting" | "running" | "ok" | "error" | "denied" | "not run" | "no result";
  output?: string;
  durationMs?: number;
  /** The child runs that this call started. */
  threads: Thread[];
};
export type Entry = ReplyEntry | CallEntry | InterruptEntry | NoteEntry;

/** What one run said and did. `live` is the reply that is being written. */
export type Thread = {
  input: Message[];
  entries: Entry[];
  live?: ReplyEntry;
  ending?: Ending & { usage: Usage };
};

/**
 * Builds a conversation from a run's events, given in order. A child run's interrupts go in the top-level thread, so
 * that the user sees them.
 */
export class Transcript {
  root: Thread | undefined;
  readonly #threads = new Map<string, Thread>();
  readonly #calls = new Map<string, CallEntry>();
  readonly #interrupts = new Map<string, { entry: InterruptEntry; call?: CallEntry }>();

  onEvent(event: RunEvent): void {
    if (event.type === "run.queued") {
      const { agent, input, callId } = event.data;
      const thread: Thread = { input, entries: [] };
      const parent = this.#threads.get(event.parentRunId ?? "");
      this.#threads.set(event.runId, thread);
      this.root ??= thread;
      if (!parent || callId === undefined) return;
      const call = this.#call(parent, callId, agent, null);
      call.status = "running";
      call.threads.push(thread);
    }
    const thread = this.#threads.get(event.runId);
    if (!thread) return;
    this.#forReply(thread, event);
    this.#forCall(thread, event);
    this.#forInterrupt(thread, event);
    const text = noteAbout(event);
    if (text) thread.entries.push({ type: "note", text });
  }

  /** Discards the live text. Call it when a new stream opens, since that sends the text again. */
  forgetDeltas(): void {
    for (const thread of this.#threads.values()) thread.live = undefined;
  }

  #forReply(thread: Thread, event: RunEvent): void {
    switch (event.type) {
      case "text.delta":
      case "reasoning.delta":
        thread.live ??= { type: "reply", text: "", reasoning: "" };
        thread.live[event.type === "text.delta" ? "text" : "reasoning"] += event.data.text;
        return;
      case "model.finished": {
        const { text, reasoning, calls } = event.data;
        thread.live = undefined;
        if (text.trim() || reasoning.trim()) thread.entries.push({ type: "reply", text, reasoning });
        for (const call of calls)
          this.#call(thread, call.callId, call.tool, parseJson(call.arguments) ?? call.arguments);
        return;
      }
      case "model.started":
      case "model.failed":
      case "text.retracted":
        thread.live = undefined;
        return;
      case "run.resumed":
        thread.ending = undefined;
        return;
      case "run.finished":
        thread.live = undefined;
        thread.ending = event.data;
    }
  }

  #forCall(thread: Thread, event: RunEvent): void {
    if (event.type === "tool.started") {
      const { callId, tool, input } = event.data;
      Object.assign(this.#call(thread, callId, tool, input), { input, status: "running" });
    } else if (event.type === "tool.finished") {
      const { callId, tool, output, isError, durationMs } = event.data;
      Object.assign(this.#call(thread, callId, tool, null), { output, durationMs, status: isError ? "error" : "ok" });
    } else if (event.type === "tool.failed" || event.type === "tool.reconciled") {
      const call = this.#call(thread, event.data.callId, event.data.tool, null);
      if (event.type === "tool.failed") call.status = event.data.retryAt ? "waiting" : "no result";
      else if (event.data.happened) Object.assign(call, { status: "ok", output: event.data.output });
    } else if (event.type === "run.finished") {
      for (const call of callsIn(thread)) {
        if (call.status === "waiting") call.status = "not run";
        if (call.status === "running") call.status = "no result";
      }
    }
  }

  #forInterrupt(thread: Thread, event: RunEvent): void {
    if (event.type === "interrupt.opened") {
      const { interrupt } = event.data;
      const earlier = this.#interrupts.get(interrupt.id)?.entry;
      if (earlier) Object.assign(earlier, { interrupt, answer: undefined, closed: undefined });
      else {
        const entry: InterruptEntry = { type: "interrupt", interrupt };
        this.#interrupts.set(interrupt.id, { entry, call: callOfInterrupt(interrupt, thread) });
        this.root?.entries.push(entry);
      }
    }
    if (event.type !== "interrupt.answered" && event.type !== "interrupt.closed") return;
    const { entry, call } = this.#interrupts.get(event.data.interruptId) ?? {};
    if (!entry) return;
    if (event.type === "interrupt.answered") entry.answer = event.data.answer;
    else entry.closed = event.data.reason;
    if (!call) return;
    if (entry.answer?.type === "deny" || entry.closed === "expired") call.status = "denied";
    if (entry.answer?.type === "reply" || entry.answer?.type === "happened") call.status = "ok";
  }

  /**
   * Finds or adds a call's entry. A flow's step is announced by no model reply, so its entry is added at its first
   * event.
   */
  #call(thread: Thread, callId: string, tool: string, input: Json): CallEntry {
    const known = this.#calls.get(callId);
    if (known) return known;
    const call: CallEntry = { type: "call", tool, input, status: "waiting", threads: [] };
    this.#calls.set(callId, call);
    thread.entries.push(call);
    return call;
  }
}

function callsIn({ entries }: Thread): CallEntry[] {
  return entries.filter((entry) => entry.type === "call");
}

/**
 * The call that an interrupt is about, found by its tool and arguments, since an interrupt has no call id. Undefined if
 * several match.
 */
function callOfInterrupt({ tool, input, kind }: Interrupt, thread: Thread): CallEntry | undefined {
  const isOpen = ({ status }: CallEntry): boolean =>
    kind === "unknown-outcome" ? status === "no result" || status === "running" : status === "waiting";
  const open = callsIn(thread).filter((call) => call.tool === tool && isOpen(call));
  return open.length === 1 ? open[0] : open.find((call) => isSameJson(call.input, input));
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
