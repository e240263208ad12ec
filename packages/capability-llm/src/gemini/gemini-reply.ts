import { BelayError, isRecord, type ModelReply, type ReplyPart } from "@agent/contracts";
import { nonEmpty, record, records } from "../loose-json.ts";
import { argumentsText } from "../wire/call-arguments.ts";
import type { FittedRequest } from "../wire/fit-request.ts";
import { type Chunk, ReplyBuilder } from "../wire/reply-builder.ts";
import { count } from "../wire/usage.ts";
import { addPartialArgument } from "./partial-arguments.ts";

type Draft = { signature?: string } & (
  | { type: "text" | "reasoning"; text: string }
  | { type: "call"; name: string; id?: string; args: Chunk }
  | { type: "other"; part: Chunk }
);

export class GeminiReply extends ReplyBuilder {
  readonly #drafts: Draft[] = [];
  /** A call whose arguments are still arriving. */
  #openCall: Extract<Draft, { type: "call" }> | undefined;
  #ending: Chunk = {};
  #continuationToken: string | undefined;

  add(chunk: Chunk): void {
    this.#count(record(chunk.usageMetadata));
    if (chunk.error) throw this.failure(chunk);
    const blocked = nonEmpty(record(chunk.promptFeedback).blockReason);
    const [candidate] = records(chunk.candidates);
    if (blocked && !candidate) {
      const message = `The vendor's filter refused the input to model "${this.target.label}" (${blocked}). Reword it.`;
      throw new BelayError("content_filtered", message);
    }
    this.noteVersion(chunk.modelVersion);
    if (!candidate) return;
    for (const part of records(record(candidate.content).parts)) this.#addPart(part);
    this.#continuationToken = nonEmpty(candidate.continuationToken) ?? this.#continuationToken;
    if (!nonEmpty(candidate.finishReason) || candidate.finishReason === "FINISH_REASON_UNSPECIFIED") return;
    this.#ending = candidate;
    this.isComplete = true;
  }

  /** Gemini splits a long reply over several requests. Each one carries the continuation token of the one before. */
  override nextRequest(request: FittedRequest): FittedRequest | undefined {
    const continuationToken = this.#continuationToken;
    if (this.#ending.finishReason !== "CONTINUATION" || !continuationToken) return undefined;
    this.reopen();
    this.#continuationToken = undefined;
    const { settings } = request;
    return { ...request, settings: { ...settings, extraParams: { ...settings.extraParams, continuationToken } } };
  }

  finish(): ModelReply {
    const reason = String(this.#ending.finishReason);
    // Gemini gives any other finish reason only when it has stopped the model, so an unknown reason is a failure.
    const isKnown = /^(STOP|MAX_TOKENS|FUNCTION_CALL)$/.test(reason);
    const finish = this.finishOf(reason, this.#ending.finishMessage);
    if (!isKnown) throw this.failure({ message: `the reply ended with "${reason}"` });
    if (this.#openCall && finish === "stop") throw this.cutOff();
    const content = this.#drafts.map((draft) => this.#partOf(draft));
    return this.replyWith(content, finish);
  }

  #addPart(part: Chunk): void {
    const signature = nonEmpty(part.thoughtSignature);
    if (isRecord(part.functionCall)) this.#addCall(part.functionCall, signature);
    else if (typeof part.text === "string") {
      const type = part.thought === true ? "reasoning" : "text";
      const text = this.stream(type, part.text);
      const last = this.#drafts.at(-1);
      // A part with a signature is never joined to another, because it must be sent back exactly as it came.
      if (last?.type === type && !last.signature && !signature) last.text += text;
      else if (text !== "" || signature) this.#drafts.push({ type, text, signature });
    } else if (Object.keys(part).length > 0) {
      this.track(JSON.stringify(part));
      this.#drafts.push({ type: "other", part });
    }
  }

  #addCall(given: Chunk, signature: string | undefined): void {
    const name = nonEmpty(given.name);
    if (name !== undefined) {
      if (this.#openCall) throw this.cutOff();
      this.#openCall = { type: "call", name, id: nonEmpty(given.id), args: {} };
      this.#drafts.push(this.#openCall);
    }
    const call = this.#openCall;
    if (!call) return;
    call.signature ??= signature;
    if (given.args !== undefined && given.args !== null) {
      this.track(argumentsText(given.args));
      call.args = given.args as Chunk;
    }
    for (const piece of records(given.partialArgs)) {
      this.track(piece.stringValue);
      if (!addPartialArgument(call.args, piece)) throw this.cutOff();
    }
    if (given.willContinue !== true) this.#openCall = undefined;
  }

  #count(usage: Chunk): void {
    if (usage.promptTokenCount === undefined && usage.candidatesTokenCount === undefined) return;
    this.noteUsage({
      inputTokens: count(usage.promptTokenCount) + count(usage.toolUsePromptTokenCount),
      // Gemini leaves reasoning tokens out of its output count.
      outputTokens: count(usage.candidatesTokenCount) + count(usage.thoughtsTokenCount),
      cachedInputTokens: usage.cachedContentTokenCount,
      reasoningTokens: usage.thoughtsTokenCount,
    });
  }

  #partOf(draft: Draft): ReplyPart {
    const { signature } = draft;
    if (draft.type === "call") {
      const vendor = this.vendorData({ id: draft.id, signature });
      return { type: "call", name: draft.name, arguments: argumentsText(draft.args), vendor };
    }
    // Any other part is Gemini's own work, such as code that it ran. It is kept as vendor data, to be sent back
    // unchanged.
    if (draft.type === "other") return { type: "reasoning", text: "", vendor: this.vendorData({ part: draft.part }) };
    const isReplayed = signature !== undefined || draft.type === "reasoning";
    const vendor = isReplayed && { vendor: this.vendorData({ signature }) };
    return { type: draft.type, text: draft.text, ...vendor };
  }
}
