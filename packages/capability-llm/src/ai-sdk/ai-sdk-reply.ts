import { isRecord, type ModelReply, type ReplyPart } from "@agent/contracts";
import { record, word } from "../loose-json.ts";
import { replyCut } from "../wire/attempt.ts";
import { argumentsText } from "../wire/call-arguments.ts";
import { type Chunk, ReplyBuilder } from "../wire/reply-builder.ts";
import { merged } from "../wire/request-body.ts";
import { count } from "../wire/usage.ts";

/** `metadata` is the provider's, and holds its signatures. */
type Slot = { type: "text" | "reasoning" | "call"; text: string; name?: string; metadata?: Chunk };

export class AiSdkReply extends ReplyBuilder {
  readonly #slots: Slot[] = [];
  readonly #open = new Map<string, Slot>();
  #reason: string | undefined;

  add(part: Chunk): void {
    const [, type, stage] = /^(text|reasoning)-(start|delta|end)$/.exec(String(part.type)) ?? [];
    if (type === "text" || type === "reasoning") {
      const key = `${type} ${part.id}`;
      const slot = this.#open.get(key) ?? { type, text: "" };
      if (!this.#open.has(key)) this.#slots.push(slot);
      if (stage === "end") this.#open.delete(key);
      else this.#open.set(key, slot);
      slot.text += this.say(type, part.delta);
      if (isRecord(part.providerMetadata)) slot.metadata = merged(slot.metadata ?? {}, part.providerMetadata);
    } else if (part.type === "tool-input-delta") this.take(part.delta);
    else if (part.type === "tool-call" && !part.providerExecuted) {
      const metadata = isRecord(part.providerMetadata) ? part.providerMetadata : undefined;
      this.#slots.push({ type: "call", name: word(part.toolName), text: argumentsText(part.input), metadata });
    } else if (part.type === "response-metadata") this.noteVersion(part.modelId);
    else if (part.type === "finish") this.#end(part);
  }

  finish(): ModelReply {
    // This is what providers say when the stream ends before the vendor has given a reason.
    if (this.#reason === undefined || this.#reason === "unknown") throw replyCut(this.target.label);
    const finish = this.finishOf(this.#reason);
    const content = this.#slots.map(({ type, text, name = "", metadata }): ReplyPart => {
      const isReplayed = metadata !== undefined || type === "reasoning";
      const vendor = isReplayed ? { vendor: this.own({ metadata }) } : {};
      return type === "call" ? { type, name, arguments: text, ...vendor } : { type, text, ...vendor };
    });
    // A provider drops a tool choice that its model would refuse, and only warns.
    return { content, finish, usage: this.usage, modelVersion: this.modelVersion, unforced: true };
  }

  #end({ finishReason, usage: given, providerMetadata }: Chunk): void {
    const { unified = finishReason, raw } = record(finishReason);
    const isVague = unified === "other" || unified === "error" || /window_exceeded|pause_turn/.test(String(raw));
    this.#reason = isVague && isRecord(finishReason) ? word(raw) && `${unified} ${raw}` : word(unified);
    this.isWhole = true;

    const usage = record(given);
    const [input, output] = [record(usage.inputTokens), record(usage.outputTokens)];
    if (typeof input.total === "number") {
      this.noteUsage({
        inputTokens: input.total,
        outputTokens: output.total,
        cachedInputTokens: input.cacheRead,
        cacheWriteTokens: input.cacheWrite,
        reasoningTokens: output.reasoning,
      });
    } else if (typeof usage.inputTokens === "number") {
      // The oldest version passes on each vendor's own way of counting.
      const { anthropic, bedrock } = record(providerMetadata);
      const cacheWriteTokens =
        record(anthropic).cacheCreationInputTokens ?? record(record(bedrock).usage).cacheWriteInputTokens;
      const apart =
        anthropic || /bedrock/.test(this.target.provider)
          ? count(usage.cachedInputTokens) + count(cacheWriteTokens)
          : 0;
      const inputTokens = usage.inputTokens + apart;
      const outputTokens = Math.max(count(usage.outputTokens), count(usage.totalTokens) - inputTokens);
      this.noteUsage({ ...usage, inputTokens, outputTokens, cacheWriteTokens });
    }
  }
}
