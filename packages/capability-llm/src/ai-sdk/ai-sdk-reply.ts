import { isRecord, type ModelReply, type ReplyPart } from "@agent/contracts";
import { nonEmpty, record } from "../loose-json.ts";
import { amount, statedCharge } from "../pricing/stated-charge.ts";
import { argumentsText } from "../wire/call-arguments.ts";
import { type Chunk, ReplyBuilder } from "../wire/reply-builder.ts";
import { merged } from "../wire/request-body.ts";
import { count } from "../wire/usage.ts";

/**
 * One part of the reply while it is being built. `metadata` comes from the SDK's provider, and holds the vendor's
 * signatures.
 */
type Draft = { type: "text" | "reasoning" | "call"; text: string; name?: string; metadata?: Chunk };

export class AiSdkReply extends ReplyBuilder {
  readonly #drafts: Draft[] = [];
  readonly #open = new Map<string, Draft>();
  #reason: string | undefined;

  add(part: Chunk): void {
    const [, type, stage] = /^(text|reasoning)-(start|delta|end)$/.exec(String(part.type)) ?? [];
    if (type === "text" || type === "reasoning") {
      const key = `${type} ${part.id}`;
      const draft = this.#open.get(key) ?? { type, text: "" };
      if (!this.#open.has(key)) this.#drafts.push(draft);
      if (stage === "end") this.#open.delete(key);
      else this.#open.set(key, draft);
      draft.text += this.stream(type, part.delta);
      if (isRecord(part.providerMetadata)) draft.metadata = merged(draft.metadata ?? {}, part.providerMetadata);
    } else if (part.type === "tool-input-delta") this.track(part.delta);
    else if (part.type === "tool-call" && !part.providerExecuted) {
      const metadata = isRecord(part.providerMetadata) ? part.providerMetadata : undefined;
      this.#drafts.push({ type: "call", name: nonEmpty(part.toolName), text: argumentsText(part.input), metadata });
    } else if (part.type === "response-metadata") this.noteVersion(part.modelId);
    else if (part.type === "finish") this.#end(part);
  }

  finish(): ModelReply {
    // The SDK's providers report no reason, or "unknown", when the stream ends before the vendor has finished.
    if (this.#reason === undefined || this.#reason === "unknown") throw this.cutOff();
    const finish = this.finishOf(this.#reason);
    const content = this.#drafts.map(({ type, text, name = "", metadata }): ReplyPart => {
      const isReplayed = metadata !== undefined || type === "reasoning";
      const vendor = isReplayed ? { vendor: this.vendorData({ metadata }) } : {};
      return type === "call" ? { type, name, arguments: text, ...vendor } : { type, text, ...vendor };
    });
    // `unforced` is always set, because the SDK's providers drop a tool choice that their model would refuse, with only
    // a warning.
    return { ...this.replyWith(content, finish), unforced: true };
  }

  #end({ finishReason, usage: given, providerMetadata }: Chunk): void {
    const { unified = finishReason, raw } = record(finishReason);
    const isVague = unified === "other" || unified === "error" || /window_exceeded|pause_turn/.test(String(raw));
    this.#reason = isVague && isRecord(finishReason) ? nonEmpty(raw) && `${unified} ${raw}` : nonEmpty(unified);
    this.isComplete = true;

    const usage = record(given);
    const { anthropic, bedrock, gateway, openrouter } = record(providerMetadata);
    // Vercel's gateway states its charge as text. `raw` is the vendor's own report of usage.
    const costUsd =
      amount(Number.parseFloat(String(record(gateway).cost))) ??
      statedCharge(record(usage.raw ?? record(openrouter).usage));
    const [input, output] = [record(usage.inputTokens), record(usage.outputTokens)];
    if (typeof input.total === "number") {
      this.noteUsage({
        inputTokens: input.total,
        outputTokens: output.total,
        cachedInputTokens: input.cacheRead,
        cacheWriteTokens: input.cacheWrite,
        reasoningTokens: output.reasoning,
        costUsd,
      });
    } else if (typeof usage.inputTokens === "number") {
      // AI SDK 5 passes on each vendor's own counts, and Anthropic and Bedrock leave cached tokens out of the input
      // count.
      const cacheWriteTokens =
        record(anthropic).cacheCreationInputTokens ?? record(record(bedrock).usage).cacheWriteInputTokens;
      const apart =
        anthropic || /bedrock/.test(this.target.provider)
          ? count(usage.cachedInputTokens) + count(cacheWriteTokens)
          : 0;
      const inputTokens = usage.inputTokens + apart;
      const outputTokens = Math.max(count(usage.outputTokens), count(usage.totalTokens) - inputTokens);
      this.noteUsage({ ...usage, inputTokens, outputTokens, cacheWriteTokens, costUsd });
    }
  }
}
