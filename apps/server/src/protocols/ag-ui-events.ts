import { randomUUID } from "node:crypto";
import type { Interrupt } from "@agent/contracts";
import type { Call, Ending, ReplyPiece } from "./reply.ts";

type RunInput = { threadId: string; runId: string; messages: readonly object[]; state: unknown };
type Message = { id: string; role: string; content?: string; toolCalls?: object[]; toolCallId?: string };

const yesOrNo = (name: string, more: object): object => ({
  type: "object",
  properties: { [name]: { type: "boolean" }, ...more },
  required: [name],
});

const interruptFields: Record<Interrupt["kind"], { reason: string; responseSchema?: object }> = {
  approval: {
    reason: "tool_call",
    responseSchema: yesOrNo("approved", { editedArgs: { type: "object" }, reason: { type: "string" } }),
  },
  "unknown-outcome": { reason: "confirmation", responseSchema: yesOrNo("happened", { output: {} }) },
  question: { reason: "input_required" },
};

/**
 * Turns a reply into AG-UI's events. It also keeps the messages that those events build, because AG-UI can retract text
 * only by sending a snapshot of all messages.
 */
export class AgUiEvents {
  readonly #input: RunInput;
  #messages: Message[] = [];
  #stepStart = 0;
  #open: Message | undefined;

  constructor(input: RunInput) {
    this.#input = input;
  }

  *of(piece: ReplyPiece): Generator<object> {
    const role = piece.type === "text" ? "assistant" : piece.type;
    if (this.#open?.role !== role) yield* this.#close();
    if (piece.type === "text" || piece.type === "reasoning") {
      const kind = piece.type === "text" ? "TEXT_MESSAGE" : "REASONING_MESSAGE";
      if (!this.#open) {
        this.#open = this.#add({ role, content: "" });
        if (role === "reasoning") yield { type: "REASONING_START", messageId: this.#open.id };
        yield { type: `${kind}_START`, messageId: this.#open.id, role };
      }
      this.#open.content += piece.text;
      if (piece.text !== "") yield { type: `${kind}_CONTENT`, messageId: this.#open.id, delta: piece.text };
    } else if (piece.type === "step") this.#stepStart = this.#messages.length;
    else if (piece.type === "retract") {
      this.#messages.length = this.#stepStart;
      yield this.#snapshot();
    } else if (piece.type === "call") yield* this.#call(piece);
    else if (piece.type === "result") {
      const { callId: toolCallId, output: content } = piece;
      const { id: messageId } = this.#add({ role: "tool", toolCallId, content });
      yield { type: "TOOL_CALL_RESULT", messageId, toolCallId, content, role: "tool" };
    }
  }

  *last({ outcome, asks }: Ending): Generator<object> {
    const { threadId, runId, state } = this.#input;
    yield* this.#close();
    if (outcome.status === "failed") return yield { type: "RUN_ERROR", ...outcome.error };
    const finished = { type: "RUN_FINISHED", threadId, runId };
    if (outcome.status === "done")
      return yield { ...finished, outcome: { type: "success" }, result: outcome.output ?? undefined };
    if (outcome.status === "cancelled") return yield { ...finished, outcome: { type: "cancelled" } };
    if (asks.length === 0) return yield { ...finished, outcome: { type: "success" } };

    for (const { call, isShown } of asks) if (!isShown) yield* this.#call(call);
    yield { type: "STATE_SNAPSHOT", snapshot: state ?? {} };
    yield this.#snapshot();
    const interrupts = asks.map(({ call: { callId: toolCallId }, interrupt }) => {
      const { id, kind, message, schema, expiresAt, tool, input } = interrupt;
      return {
        id,
        responseSchema: schema,
        ...interruptFields[kind],
        message,
        toolCallId,
        expiresAt,
        metadata: { tool, input },
      };
    });
    yield { ...finished, outcome: { type: "interrupt", interrupts } };
  }

  *#call({ callId: toolCallId, tool: name, input }: Call): Generator<object> {
    const delta = JSON.stringify(input);
    const parent = this.#add({
      role: "assistant",
      toolCalls: [{ id: toolCallId, type: "function", function: { name, arguments: delta } }],
    });
    yield { type: "TOOL_CALL_START", toolCallId, toolCallName: name, parentMessageId: parent.id };
    yield { type: "TOOL_CALL_ARGS", toolCallId, delta };
    yield { type: "TOOL_CALL_END", toolCallId };
  }

  *#close(): Generator<object> {
    const { id: messageId, role } = this.#open ?? {};
    this.#open = undefined;
    if (role === "assistant") yield { type: "TEXT_MESSAGE_END", messageId };
    else if (role) yield* ["REASONING_MESSAGE_END", "REASONING_END"].map((type) => ({ type, messageId }));
  }

  #add(fields: Omit<Message, "id">): Message {
    const message = { id: randomUUID(), ...fields };
    this.#messages.push(message);
    return message;
  }

  #snapshot(): object {
    return { type: "MESSAGES_SNAPSHOT", messages: [...this.#input.messages, ...this.#messages] };
  }
}
