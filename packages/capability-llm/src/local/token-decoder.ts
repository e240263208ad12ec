import type { LlamaModel, Token } from "node-llama-cpp";

/** A replacement character that outlasts this many tokens is taken to be the model's own. */
const mostPending = 8;

export type TokenDecoder = {
  /** The text that `token` completes: empty while a character is still missing bytes. */
  push(token: Token): string;
  end(): string;
};

export function tokenDecoder(model: Pick<LlamaModel, "detokenize">): TokenDecoder {
  let before: Token[] = [];
  let pending: Token[] = [];
  // Some tokenizers drop a leading space unless they see what came before it.
  const decode = (): string => model.detokenize(pending, true, before);
  return {
    push(token) {
      pending.push(token);
      const text = decode();
      if (text.endsWith("\uFFFD") && pending.length < mostPending) return "";
      [before, pending] = [pending, []];
      return text;
    },
    end: () => decode().replace(/\uFFFD+$/, ""),
  };
}
