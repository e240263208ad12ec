import {
  type Answer,
  type Interrupt,
  isSameJson,
  type Json,
  type Outcome,
  parseJson,
  type RunEvent,
} from "@agent/contracts";
import { type Ask, type Call, Reply, type ReplyPiece, withdrawnNotice } from "../reply.ts";

/** An interrupt as a `data-interrupt` part holds it. One that is closed has an `answer` if a person gave one. */
type InterruptData = Interrupt & { toolCallId: string; closed?: true; answer?: Answer };

export type Client = {
  /** The AI SDK's major version. A client throws on any chunk that it does not know. */
  sdk: number;
  /** A customer can give no approval, and is not told of the calls of hidden tools. */
  isCustomer: boolean;
};

/** The chunks of the AI SDK's UI message stream that Belay sends. */
export type Chunk =
  | { type: "start"; messageId: string; messageMetadata: object }
  | { type: "start-step" | "finish-step" | "reset-step" | "abort" }
  | { type: "text-start" | "text-end" | "reasoning-start" | "reasoning-end"; id: string }
  | { type: "text-delta" | "reasoning-delta"; id: string; delta: string }
  | { type: "tool-input-available"; toolCallId: string; toolName: string; input: unknown; providerExecuted: true }
  | { type: "tool-approval-request"; approvalId: string; toolCallId: string; reason?: string }
  | { type: "tool-approval-response"; approvalId: string; approved: boolean; reason?: string }
  | { type: "tool-output-available"; toolCallId: string; output: unknown }
  | { type: "tool-output-error"; toolCallId: string; errorText: string }
  | { type: "tool-output-denied"; toolCallId: string }
  | { type: "data-interrupt"; id: string; data: InterruptData }
  | { type: "message-metadata"; messageMetadata: object }
  | { type: "error"; errorText: string }
  | { type: "finish"; finishReason: "stop" | "tool-calls"; messageMetadata: object };

/** How a run has ended or paused. */
export type Rest = Pick<Outcome<Json>, "status"> & {
  usage?: object;
  error?: { code: string; message: string };
  /** By default, those that the run's events have left open. */
  interrupts?: readonly Interrupt[];
};

/**
 * Turns one run's events into the chunks that build its message. Live streams and a chat's history both use it, so that
 * they give the same message.
 */
export class ChunkWriter {
  readonly #runId: string;
  readonly #sdk: number;
  readonly #isCustomer: boolean;
  readonly #reply: Reply;
  /** The interrupts that the message shows as open. */
  readonly #asks = new Map<string, Ask>();
  /** The calls whose parts are in the latest step. A client looks nowhere else for a part whose input is sent again. */
  readonly #callsInStep = new Map<string, Call>();
  #openText: { type: "text" | "reasoning"; id: string } | undefined;
  #steps = 0;
  #textsInStep = 0;
  #isInStep = false;
  #hasParts = false;
  #isPaused = false;

  constructor(runId: string, { sdk, isCustomer }: Client) {
    this.#isCustomer = isCustomer;
    this.#runId = runId;
    this.#sdk = sdk;
    this.#reply = new Reply(runId);
  }

  start(): Chunk {
    return { type: "start", messageId: this.#runId, messageMetadata: { runId: this.#runId } };
  }

  *onEvent(event: RunEvent): Generator<Chunk> {
    if (this.#isPaused) yield* this.passPause();
    this.#isPaused = event.type === "run.paused" && event.runId === this.#runId;
    if (event.type === "interrupt.answered" || event.type === "interrupt.closed") yield* this.#close(event.data);
    if (event.type === "tool.started") yield* this.#correctInput(event.data);
    for (const piece of this.#reply.onEvent(event)) yield* this.onPiece(piece);
  }

  /** What the message showed at a pause that the run has since left. */
  *passPause(): Generator<Chunk> {
    this.#isPaused = false;
    // Before version 7, no chunk says that an approval has had its response.
    yield* this.#ask(undefined, { showsApprovals: this.#sdk >= 7 });
    this.#reply.markAsked((callId) => this.#callsInStep.has(callId));
  }

  /** `joins` means that an earlier request started the run. */
  *end({ status, usage, error, interrupts }: Rest, joins = false): Generator<Chunk> {
    yield* this.#ask(interrupts, { showsApprovals: true });
    // A message with no parts is not valid.
    if (!this.#hasParts) yield* [...this.#startStep(), ...this.#finishStep()];
    if (status === "done" || status === "paused") {
      const finishReason = status === "done" ? "stop" : "tool-calls";
      yield { type: "finish", finishReason, messageMetadata: { status, usage } };
      return;
    }
    const failure = error && { code: error.code, message: error.message };
    yield { type: "message-metadata", messageMetadata: { status, usage, error: failure } };
    if (error) yield { type: "error", errorText: error.message };
    // A client shows nothing for an abort, and the one that asks again may not know of the cancellation.
    else if (joins) yield { type: "error", errorText: "This answer was cancelled. Regenerate it to get a new one." };
    else yield { type: "abort" };
  }

  /** Makes a whole message of a run that is still going. */
  *soFar(status: "queued" | "running"): Generator<Chunk> {
    if (this.#isPaused) yield* this.passPause();
    if (!this.#hasParts) yield* this.#startStep();
    yield { type: "message-metadata", messageMetadata: { status } };
  }

  *onPiece(piece: ReplyPiece): Generator<Chunk> {
    if (this.#openText?.type !== piece.type) yield* this.#endText();
    switch (piece.type) {
      case "text":
      case "reasoning":
        return yield* this.#say(piece.type, piece.text);
      case "step":
        return yield* this.#startStep();
      case "retract":
        return yield* this.#retract();
      case "call":
        return yield this.#input(piece);
      case "result": {
        const { callId: toolCallId, status, output } = piece;
        if (status === "denied") yield { type: "tool-output-denied", toolCallId };
        else if (status === "error") yield { type: "tool-output-error", toolCallId, errorText: output };
        else yield { type: "tool-output-available", toolCallId, output: structured(output) };
      }
    }
  }

  *#say(type: "text" | "reasoning", delta: string): Generator<Chunk> {
    if (!this.#openText) {
      this.#openText = { type, id: `${this.#steps}.${++this.#textsInStep}` };
      yield { type: `${type}-start`, id: this.#openText.id };
    }
    yield { type: `${type}-delta`, id: this.#openText.id, delta };
  }

  *#endText(): Generator<Chunk> {
    if (this.#openText) yield { type: `${this.#openText.type}-end`, id: this.#openText.id };
    this.#openText = undefined;
  }

  *#retract(): Generator<Chunk> {
    if (this.#sdk >= 7) {
      this.#textsInStep = 0;
      yield { type: "reset-step" };
    } else {
      // Before version 7, nothing can remove a part from a message. So a part of its own says that the text was withdrawn.
      yield* this.#say("text", `${withdrawnNotice}\n\n`);
      yield* this.#endText();
    }
  }

  *#startStep(): Generator<Chunk> {
    yield* this.#finishStep();
    this.#steps++;
    this.#textsInStep = 0;
    this.#callsInStep.clear();
    this.#isInStep = this.#hasParts = true;
    yield { type: "start-step" };
  }

  *#finishStep(): Generator<Chunk> {
    if (this.#isInStep) yield { type: "finish-step" };
    this.#isInStep = false;
  }

  /** `providerExecuted` keeps the client from running a tool of that name itself. */
  #input({ callId, tool, input }: Call): Chunk {
    this.#callsInStep.set(callId, { callId, tool, input });
    this.#hasParts = true;
    return { type: "tool-input-available", toolCallId: callId, toolName: tool, input, providerExecuted: true };
  }

  /** A person who approves a call may change its arguments, and the message must show those that run. */
  *#correctInput({ callId, input }: Call): Generator<Chunk> {
    const shown = this.#callsInStep.get(callId);
    if (shown && !isSameJson(shown.input, input)) yield this.#input({ ...shown, input });
  }

  /** Whether the interrupt is shown as the AI SDK's own kind of approval, and not as a `data-interrupt` part. */
  #isToApprove({ kind }: Interrupt): boolean {
    return kind === "approval" && !this.#isCustomer;
  }

  *#ask(open: readonly Interrupt[] | undefined, { showsApprovals }: { showsApprovals: boolean }): Generator<Chunk> {
    yield* this.#endText();
    const { asks, hasWaitingCalls } = this.#reply.waiting(open);
    // `useChat` sends approvals only once every call in the last step has a response. A waiting sub-agent's call never
    // gets one, so the approvals go in a step of their own.
    if (hasWaitingCalls && asks.length > 0) yield* this.#startStep();
    for (const ask of asks) {
      const { interrupt, call, isShown } = ask;
      const isHidden = this.#isCustomer && interrupt.tool === undefined && interrupt.kind !== "question";
      if (!isHidden && (!isShown || this.#callsInStep.has(call.callId))) yield this.#input(call);
      this.#asks.set(interrupt.id, ask);
      this.#hasParts = true;
      const reason = this.#sdk >= 7 ? interrupt.message : undefined;
      if (!this.#isToApprove(interrupt)) yield interruptChunk(ask);
      else if (showsApprovals)
        yield { type: "tool-approval-request", approvalId: interrupt.id, toolCallId: call.callId, reason };
    }
    yield* this.#finishStep();
  }

  *#close(closing: Extract<RunEvent, { type: "interrupt.answered" | "interrupt.closed" }>["data"]): Generator<Chunk> {
    const { interruptId: approvalId } = closing;
    const ask = this.#asks.get(approvalId);
    if (!ask) return;
    this.#asks.delete(approvalId);
    const answer = "answer" in closing ? closing.answer : undefined;
    if (!this.#isToApprove(ask.interrupt)) yield interruptChunk(ask, { closed: true, answer });
    else if (this.#sdk >= 7) {
      const reason = answer?.type === "deny" ? answer.reason : undefined;
      yield { type: "tool-approval-response", approvalId, approved: answer?.type === "approve", reason };
    }
  }
}

function interruptChunk({ interrupt, call }: Ask, closing?: Pick<InterruptData, "closed" | "answer">): Chunk {
  return { type: "data-interrupt", id: interrupt.id, data: { ...interrupt, toolCallId: call.callId, ...closing } };
}

/** A result that is a JSON object or array as its value, and any other as its text. */
function structured(output: string): unknown {
  return (/^[[{]/.test(output) && parseJson(output)) || output;
}
