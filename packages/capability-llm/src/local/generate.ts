import { randomInt } from "node:crypto";
import {
  BelayError,
  type ModelReply,
  type ModelRequest,
  type GenerateOptions as Options,
  type TokenUsage,
  textPart,
} from "@agent/contracts";
import type { LlamaContextSequence, LlamaGrammarEvaluationState, Token } from "node-llama-cpp";
import { untilAborted } from "../until-aborted.ts";
import type { LoadedModel } from "./loaded-model.ts";
import { callStart, constraintFor } from "./prompt/call-grammar.ts";
import { renderPrompt } from "./prompt/render-prompt.ts";
import { tokenDecoder } from "./token-decoder.ts";

const defaultMaxOutputTokens = 1_024;

/**
 * How many prompt tokens are evaluated at a time. A batch cannot be interrupted, so this bounds the work that goes on
 * after an abort.
 */
const promptBatch = 128;

/** How many of a reply's last tokens the presence penalty looks at. It is llama.cpp's own default. */
const penaltyWindow = 64;

/**
 * Generates one reply, after the model's earlier requests have ended. An abort rejects at once, but the next request
 * still waits until the engine has stopped.
 */
export function generate(loaded: LoadedModel, request: ModelRequest, options: Options): Promise<ModelReply> {
  const reply = loaded.slot.idle.then(() => complete(loaded, request, options));
  loaded.slot.idle = reply.catch(() => {});
  return untilAborted(reply, options.signal);
}

async function complete(
  loaded: LoadedModel,
  request: ModelRequest,
  { signal, onDelta, onUsage }: Options,
): Promise<ModelReply> {
  signal.throwIfAborted();
  const { engine, model, template, sampling, slot, name } = loaded;
  const { maxOutputTokens = defaultMaxOutputTokens } = request.settings;
  const constraint = constraintFor(request, template.toolUse);
  const opening = constraint?.when === "forced" ? constraint.opening : "";
  const prompt = model.tokenize(renderPrompt(template, request) + opening, true);
  const { bos, shouldPrependBosToken } = model.tokens;
  if (shouldPrependBosToken && bos !== null && prompt[0] !== bos) prompt.unshift(bos);
  if (prompt.length >= slot.window) throw overflow(loaded, `The request takes ${prompt.length} tokens`);

  const grammar = constraint && (await engine.llama.createGrammar({ grammar: constraint.grammar }));
  const constrain = (): LlamaGrammarEvaluationState | undefined =>
    grammar && new engine.api.LlamaGrammarEvaluationState({ model, grammar });
  let state = constraint?.when === "called" ? undefined : constrain();

  const cachedInputTokens = await readPrompt(slot.sequence, prompt.slice(0, -1), signal);
  const usage: TokenUsage = { inputTokens: prompt.length, outputTokens: 0, cachedInputTokens };
  // `usage` is updated in place, so this one report stays current however the attempt ends.
  onUsage?.(usage);
  const decoder = tokenDecoder(model);
  const { temperature, topK, topP, minP, presencePenalty, seed } = sampling;
  const written: Token[] = [];
  const tokens = slot.sequence.evaluate(prompt.slice(-1), {
    temperature,
    topK,
    topP,
    minP,
    // No token is penalised while a grammar is active: the model is then writing arguments, whose digits must be free
    // to repeat.
    repeatPenalty: presencePenalty
      ? { penalty: 1, presencePenalty, punishTokens: () => (state ? [] : written.slice(-penaltyWindow)) }
      : undefined,
    // node-llama-cpp's default seed changes only once a second, so quick retries would repeat a reply.
    seed: seed ?? randomInt(2 ** 32),
    grammarEvaluationState: () => state,
  });
  let text = "";
  const say = (piece: string): void => {
    text += piece;
    if (piece !== "") onDelta({ type: "text", text: piece });
  };
  const reply = (finish: "stop" | "length"): ModelReply => {
    say(decoder.end());
    const unforced = constraint === undefined && request.tools.length > 0;
    return { content: text === "" ? [] : [textPart(text)], finish, usage, modelVersion: name, unforced };
  };

  try {
    say(opening);
    for (let next = await tokens.next(); ; ) {
      signal.throwIfAborted();
      if (next.done) return reply("stop");
      let piece = decoder.push(next.value);
      let accepted = [next.value];
      const start = constraint && !state ? callStart(text, piece, constraint.opening) : undefined;
      if (start !== undefined) {
        // The grammar begins right after the tag, so a token that runs past the tag is cut back to it.
        if (start < piece.length) accepted = model.tokenize(piece.slice(0, start), true, "trimLeadingSpace");
        piece = piece.slice(0, start);
        state = constrain();
      }
      say(piece);
      written.push(next.value);
      usage.outputTokens++;
      if (request.stop?.some((stop) => text.includes(stop, text.length - piece.length - stop.length)))
        return reply("stop");
      if (usage.outputTokens >= maxOutputTokens) return reply("length");
      if (slot.sequence.nextTokenIndex + accepted.length > slot.window) {
        throw overflow(loaded, `The request took ${prompt.length} tokens and its reply needs more room`, usage);
      }
      next = await tokens.next(accepted);
    }
  } finally {
    await tokens.return();
  }
}

/**
 * Evaluates the prompt, except for the start that it shares with the previous request. Returns how many tokens were
 * reused.
 */
async function readPrompt(sequence: LlamaContextSequence, tokens: Token[], signal: AbortSignal): Promise<number> {
  await sequence.adaptStateToTokens(tokens, false);
  const cached = sequence.nextTokenIndex;
  for (let at = cached; at < tokens.length; at += promptBatch) {
    await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(at, at + promptBatch));
    signal.throwIfAborted();
  }
  return cached;
}

function overflow({ name, slot }: LoadedModel, what: string, usage?: TokenUsage): BelayError {
  const message = `${what}, but ${name} has a window of ${slot.window}. Shorten the input, or raise contextWindow.`;
  return new BelayError("context_overflow", message, { class: "correctable", usage, contextWindow: slot.window });
}
