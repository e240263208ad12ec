import type { Chunk } from "./chunks.ts";

/** A part of a message. The AI SDK defines the fields of each type. */
export type UiPart = { type: string } & Record<string, unknown>;

/** The AI SDK's `UIMessage`. */
export type UiMessage = { id: string; role: "user" | "assistant"; metadata?: object; parts: UiPart[] };

type TextPart = UiPart & { text: string };
type ToolPart = UiPart & { toolCallId: string; approval?: { id: string } & Record<string, unknown> };

/** Past this many characters in one message, a note stands for each further text, input and output. */
const longest = 8_000_000;
const leftOut = "[Left out, since this message is too long.]";
/** About how long a part is when it has that note. */
const longestWithNote = 200;

/** Builds a message from chunks, as the AI SDK's client does. */
export class AssistantMessage {
  readonly #message: UiMessage = { id: "", role: "assistant", metadata: {}, parts: [] };
  /** About how many characters the message has as JSON. */
  length = 0;
  readonly #keepsReasons: boolean;
  readonly #calls = new Map<string, ToolPart>();
  readonly #requests = new Map<string, { part: ToolPart; approval: object }>();
  readonly #interrupts = new Map<string, UiPart>();
  #isFull = false;

  /** With `keepsReasons`, an approval has its `requestReason`. */
  constructor({ keepsReasons }: { keepsReasons: boolean }) {
    this.#keepsReasons = keepsReasons;
  }

  add(chunks: Iterable<Chunk>): void {
    for (const chunk of chunks) {
      const length = JSON.stringify(chunk).length;
      this.#isFull ||= this.length + length > longest;
      this.length += this.#isFull ? Math.min(length, longestWithNote) : length;
      this.#apply(chunk);
    }
  }

  finish(): UiMessage {
    // A call that runs is not valid with an approval, though one that has run is.
    for (const part of this.#calls.values()) if (part.state === "input-available") part.approval = undefined;
    return this.#message;
  }

  #apply(chunk: Chunk): void {
    const message = this.#message;
    const { parts } = message;
    if ("messageMetadata" in chunk) message.metadata = { ...message.metadata, ...chunk.messageMetadata };
    switch (chunk.type) {
      case "start":
        message.id = chunk.messageId;
        break;
      case "start-step":
        parts.push({ type: "step-start" });
        break;
      case "reset-step":
        parts.length = parts.findLastIndex(({ type }) => type === "step-start") + 1;
        break;
      case "text-start":
        parts.push({ type: "text", text: "", state: "done" });
        break;
      case "reasoning-start":
        parts.push({ type: "reasoning", id: chunk.id, text: "", state: "done" });
        break;
      case "text-delta":
      case "reasoning-delta":
        (parts.at(-1) as TextPart).text += this.#ifRoom(chunk.delta);
        break;
      case "tool-input-available": {
        const { toolCallId, toolName, input, providerExecuted } = chunk;
        const known = this.#calls.get(toolCallId);
        const part = known ?? { type: `tool-${toolName}`, toolCallId, providerExecuted };
        if (!known) parts.push(part);
        const fields = { state: "input-available", input: this.#ifRoom(input) };
        this.#calls.set(toolCallId, Object.assign(part, fields));
        break;
      }
      case "tool-approval-request": {
        const approval = { id: chunk.approvalId, requestReason: this.#keepsReasons ? chunk.reason : undefined };
        const part = this.#update(chunk.toolCallId, { state: "approval-requested", approval });
        this.#requests.set(approval.id, { part, approval });
        break;
      }
      case "tool-approval-response": {
        const { approvalId, approved, reason } = chunk;
        const { part = {}, approval } = this.#requests.get(approvalId) ?? {};
        Object.assign(part, { state: "approval-responded", approval: { ...approval, approved, reason } });
        break;
      }
      case "tool-output-available":
        this.#update(chunk.toolCallId, { state: "output-available", output: this.#ifRoom(chunk.output) });
        break;
      case "tool-output-error":
        this.#update(chunk.toolCallId, { state: "output-error", errorText: this.#ifRoom(chunk.errorText) });
        break;
      case "tool-output-denied": {
        // Such a part is valid only with an approval, which a question that was never answered does not have.
        const part = this.#update(chunk.toolCallId, { state: "output-denied" });
        part.approval = { id: chunk.toolCallId, ...part.approval, approved: false };
        break;
      }
      case "data-interrupt": {
        const known = this.#interrupts.get(chunk.id);
        if (!known) parts.push(chunk);
        this.#interrupts.set(chunk.id, Object.assign(known ?? chunk, chunk));
        break;
      }
    }
  }

  #update(callId: string, fields: object): ToolPart {
    return Object.assign(this.#calls.get(callId) as ToolPart, fields);
  }

  #ifRoom<Value>(value: Value): Value | string {
    return this.#isFull ? leftOut : value;
  }
}
