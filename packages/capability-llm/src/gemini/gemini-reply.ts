import { BelayError, isRecord, type ModelReply, type ReplyPart } from "@agent/contracts";
import { record, records, word } from "../loose-json.ts";
import { replyCut } from "../wire/attempt.ts";
import { argumentsText } from "../wire/call-arguments.ts";
import type { FittedRequest } from "../wire/fit-request.ts";
import { type Chunk, ReplyBuilder } from "../wire/reply-builder.ts";
import { count } from "../wire/usage.ts";
import { addPartialArgument } from "./partial-arguments.ts";

type Slot = { signature?: string } & (
  | { type: "text" | "reasoning"; text: string }
  | { type: "call"; name: string; id?: string; args: Chunk }
  | { type: "other"; part: Chunk }
);

export class GeminiReply extends ReplyBuilder {
  readonly #slots: Slot[] = [];
  /** A call whose arguments are still arriving. */
  #openCall: Extract<Slot, { type: "call" }> | undefined;
  #ending: Chunk = {};
  #continuationToken: string | undefined;

  add(chunk: Chunk): void {
    this.#count(record(chunk.usageMetadata));
    if (chunk.error) throw this.failure(chunk);
    const blocked = word(record(chunk.promptFeedback).blockReason);
    const [candidate] = records(chunk.candidates);
    if (blocked && !candidate) {
      const message = `The vendor's filter refused the input to model "${this.target.label}" (${blocked}). Reword it.`;
      throw new BelayError("content_filtered", message);
    }
    this.noteVersion(chunk.modelVersion);
    if (!candidate) return;
    for (const part of records(record(candidate.content).parts)) this.#addPart(part);
    this.#continuationToken = word(candidate.continuationToken) ?? this.#continuationToken;
    if (!word(candidate.finishReason) || candidate.finishReason === "FINISH_REASON_UNSPECIFIED") return;
    this.#ending = candidate;
    this.isWhole = true;
  }

  /** A long reply comes over several requests. */
  override rest(request: FittedRequest): FittedRequest | undefined {
    const continuationToken = this.#continuationToken;
    if (this.#ending.finishReason !== "CONTINUATION" || !continuationToken) return undefined;
    this.reopen();
    this.#continuationToken = undefined;
    const { settings } = request;
    return { ...request, settings: { ...settings, extraParams: { ...settings.extraParams, continuationToken } } };
  }

  finish(): ModelReply {
    const reason = String(this.#ending.finishReason);
    // In this protocol, a reason that is not known to be good means that the model was stopped.
    const isKnown = /^(STOP|MAX_TOKENS|FUNCTION_CALL)$/.test(reason);
    const finish = this.finishOf(reason, this.#ending.finishMessage);
    if (!isKnown) throw this.failure({ message: `the reply ended with "${reason}"` });
    if (this.#openCall && finish === "stop") throw replyCut(this.target.label);
    return {
      content: this.#slots.map((slot) => this.#partOf(slot)),
      finish,
      usage: this.usage,
      modelVersion: this.modelVersion,
    };
  }

  #addPart(part: Chunk): void {
    const signature = word(part.thoughtSignature);
    if (isRecord(part.functionCall)) this.#addCall(part.functionCall, signature);
    else if (typeof part.text === "string") {
      const type = part.thought === true ? "reasoning" : "text";
      const text = this.say(type, part.text);
      const last = this.#slots.at(-1);
      // A signed part is never joined to another.
      if (last?.type === type && !last.signature && !signature) last.text += text;
      else if (text !== "" || signature) this.#slots.push({ type, text, signature });
    } else if (Object.keys(part).length > 0) {
      this.take(JSON.stringify(part));
      this.#slots.push({ type: "other", part });
    }
  }

  #addCall(given: Chunk, signature: string | undefined): void {
    const name = word(given.name);
    if (name !== undefined) {
      if (this.#openCall) throw replyCut(this.target.label);
      this.#openCall = { type: "call", name, id: word(given.id), args: {} };
      this.#slots.push(this.#openCall);
    }
    const call = this.#openCall;
    if (!call) return;
    call.signature ??= signature;
    if (given.args !== undefined && given.args !== null) {
      this.take(argumentsText(given.args));
      call.args = given.args as Chunk;
    }
    for (const piece of records(given.partialArgs)) {
      this.take(piece.stringValue);
      if (!addPartialArgument(call.args, piece)) throw replyCut(this.target.label);
    }
    if (given.willContinue !== true) this.#openCall = undefined;
  }

  #count(usage: Chunk): void {
    if (usage.promptTokenCount === undefined && usage.candidatesTokenCount === undefined) return;
    this.noteUsage({
      inputTokens: count(usage.promptTokenCount) + count(usage.toolUsePromptTokenCount),
      // This vendor alone leaves reasoning out of its output count.
      outputTokens: count(usage.candidatesTokenCount) + count(usage.thoughtsTokenCount),
      cachedInputTokens: usage.cachedContentTokenCount,
      reasoningTokens: usage.thoughtsTokenCount,
    });
  }

  #partOf(slot: Slot): ReplyPart {
    const { signature } = slot;
    if (slot.type === "call") {
      const vendor = this.own({ ...(slot.id && { id: slot.id }), ...(signature && { signature }) });
      return { type: "call", name: slot.name, arguments: argumentsText(slot.args), vendor };
    }
    // A part of another kind is the vendor's own work, such as code that it ran, and only it needs to understand it.
    if (slot.type === "other") return { type: "reasoning", text: "", vendor: this.own({ part: slot.part }) };
    const isReplayed = signature !== undefined || slot.type === "reasoning";
    return {
      type: slot.type,
      text: slot.text,
      ...(isReplayed && { vendor: this.own(signature ? { signature } : {}) }),
    };
  }
}
