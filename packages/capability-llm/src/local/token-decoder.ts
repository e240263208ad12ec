import type { LlamaModel, Token } from "node-llama-cpp";

/**
 * Text that ends in U+FFFD is usually a character whose other bytes are still to come. After this many tokens, it is
 * taken to be what the model wrote.
 */
const maxPending = 8;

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
      if (text.endsWith("\uFFFD") && pending.length < maxPending) return "";
      [before, pending] = [pending, []];
      return text;
    },
    end: () => decode().replace(/\uFFFD+$/, ""),
  };
}
