import type { GgufMetadata } from "./gguf-header.ts";

type PreTokenizer = {
  type: string;
  pretokenizers?: PreTokenizer[];
  individual_digits?: boolean;
  add_prefix_space?: boolean;
  use_regex?: boolean;
};

/** What is read from tokenizer.json. */
export type Tokenizer = {
  model: { type: string; vocab: Record<string, number>; merges: (string | [string, string])[] };
  added_tokens?: { id: number; content: string; special: boolean }[];
  normalizer?: unknown;
  pre_tokenizer?: PreTokenizer | null;
};

type NamedToken = string | { content: string } | null;

/** What is read from tokenizer_config.json. */
export type TokenizerConfig = {
  bos_token?: NamedToken;
  eos_token?: NamedToken;
  add_bos_token?: boolean;
  chat_template?: unknown;
};

const tokenTypes = { normal: 1, control: 3, userDefined: 4, unused: 5 };

/**
 * llama.cpp's name for each supported pre-tokenizer, by its steps. A wrong name would give wrong tokens without any
 * error.
 */
const preTokenizerNames: Record<string, string> = { "digits,bytes": "smollm", bytes: "gpt-2" };

export function tokenizerMetadata(tokenizer: Tokenizer, config: TokenizerConfig, vocabularySize: number): GgufMetadata {
  const splitter = preTokenizerNames[stepsOf(tokenizer.pre_tokenizer)];
  if (tokenizer.model?.type !== "BPE" || tokenizer.normalizer || splitter === undefined) {
    throw new Error("its tokenizer is not a byte-level BPE like that of SmolLM or GPT-2");
  }
  if (typeof config.chat_template !== "string") throw new Error("it has no chat template");

  // The embedding table may have more rows than the tokenizer has tokens.
  const tokens = Array.from({ length: vocabularySize }, (_, id) => `[unused ${id}]`);
  const types = tokens.map(() => tokenTypes.unused);
  const put = (id: number, text: string, type: number): void => {
    if (id >= vocabularySize) throw new Error("its tokenizer has more tokens than the model");
    tokens[id] = text;
    types[id] = type;
  };
  for (const [text, id] of Object.entries(tokenizer.model.vocab)) put(id, text, tokenTypes.normal);
  for (const { id, content, special } of tokenizer.added_tokens ?? []) {
    put(id, content, special ? tokenTypes.control : tokenTypes.userDefined);
  }
  const idOf = (token: NamedToken | undefined): number =>
    token ? tokens.indexOf(typeof token === "string" ? token : token.content) : -1;
  const [bos, eos] = [idOf(config.bos_token), idOf(config.eos_token)];
  if (eos < 0) throw new Error("its tokenizer names no end token");

  const merges = tokenizer.model.merges.map((merge) => (typeof merge === "string" ? merge : merge.join(" ")));
  return {
    "tokenizer.ggml.model": { type: "STRING", value: "gpt2" },
    "tokenizer.ggml.pre": { type: "STRING", value: splitter },
    "tokenizer.ggml.tokens": { type: "STRING", value: tokens },
    "tokenizer.ggml.token_type": { type: "INT32", value: types },
    "tokenizer.ggml.merges": { type: "STRING", value: merges },
    "tokenizer.ggml.bos_token_id": { type: "UINT32", value: bos < 0 ? eos : bos },
    "tokenizer.ggml.eos_token_id": { type: "UINT32", value: eos },
    "tokenizer.ggml.add_bos_token": { type: "BOOL", value: config.add_bos_token === true },
    "tokenizer.chat_template": { type: "STRING", value: config.chat_template },
  };
}

function stepsOf(step: PreTokenizer | null | undefined): string {
  if (step?.type === "Sequence") return (step.pretokenizers ?? []).map(stepsOf).join();
  if (step?.type === "Digits" && step.individual_digits) return "digits";
  if (step?.type === "ByteLevel" && step.use_regex !== false && !step.add_prefix_space) return "bytes";
  return "other";
}
