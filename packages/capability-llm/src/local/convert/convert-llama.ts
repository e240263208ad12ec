import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomically } from "../atomic-file.ts";
import { asFloat32, bf16ToF16 } from "./floats.ts";
import { type GgufMetadata, type GgufTensor, ggufHeader, padding } from "./gguf-header.ts";
import { type LlamaConfig, llamaMetadata } from "./llama-metadata.ts";
import { listTensors, type StoredTensor } from "./safetensors.ts";
import { type TokenizerConfig, tokenizerMetadata } from "./tokenizer-metadata.ts";

export type Description = { config: LlamaConfig; metadata: GgufMetadata };

// GGUF's name for each of Transformers' tensors. A model with tied embeddings has no lm_head, and llama.cpp then reuses
// token_embd.
const tensorNames: Record<string, string> = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  lm_head: "output",
  input_layernorm: "attn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  post_attention_layernorm: "ffn_norm",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

/**
 * Reads a model's config and tokenizer as GGUF metadata. It needs no weights, so a model that cannot be converted is
 * refused before they are downloaded.
 */
export async function describeLlama(folder: string): Promise<Description> {
  const text = (name: string): Promise<string> => readFile(join(folder, name), "utf8");
  const config: LlamaConfig = JSON.parse(await text("config.json"));
  const architecture = llamaMetadata(config);
  const settings: TokenizerConfig = JSON.parse(await text("tokenizer_config.json"));
  settings.chat_template ??= await text("chat_template.jinja").catch(() => undefined);
  const tokenizer = tokenizerMetadata(JSON.parse(await text("tokenizer.json")), settings, config.vocab_size);
  return { config, metadata: { ...architecture, ...tokenizer } };
}

/** Writes the safetensors file `weights` as the GGUF file `target`, atomically and without quantising. */
export async function convertLlama(
  { config, metadata }: Description,
  weights: string,
  target: string,
  signal: AbortSignal,
): Promise<void> {
  const file = await open(weights);
  try {
    const tensors = (await listTensors(file)).filter(({ name }) => !name.endsWith(".inv_freq"));
    await writeAtomically(target, chunks(tensors));
  } finally {
    await file.close();
  }

  async function* chunks(tensors: StoredTensor[]): AsyncGenerator<Uint8Array> {
    yield await ggufHeader(metadata, tensors.map(ggufTensorOf));
    for (const tensor of tensors) {
      signal.throwIfAborted();
      const bytes = (tensor.shape.length === 1 ? asFloat32 : bf16ToF16)(await tensor.read(), tensor.dtype);
      const rows = tensor.shape[0] ?? 1;
      const heads = config.num_attention_heads;
      if (tensor.name.includes(".q_proj.")) yield interleaved(bytes, rows, heads);
      else if (tensor.name.includes(".k_proj.")) yield interleaved(bytes, rows, config.num_key_value_heads ?? heads);
      else yield bytes;
      yield padding(bytes.length);
    }
  }
}

function ggufTensorOf({ name, shape, dtype }: StoredTensor): GgufTensor {
  const [, layer, part = ""] = /^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/.exec(name) ?? [];
  if (!Object.hasOwn(tensorNames, part)) throw new Error(`it has a tensor that plain Llama does not: ${name}`);
  return {
    name: `${layer === undefined ? "" : `blk.${layer}.`}${tensorNames[part]}.weight`,
    shape,
    // One-dimensional tensors are norms, which llama.cpp takes only as F32.
    type: shape.length === 1 || dtype === "F32" ? "F32" : "F16",
  };
}

/**
 * Reorders the rows of Q or K for rotary position embedding. Transformers pairs row i of a head with row i + half,
 * while llama.cpp pairs neighbouring rows.
 */
function interleaved(bytes: Buffer, rows: number, heads: number): Buffer {
  const result = Buffer.allocUnsafe(bytes.length);
  const rowBytes = bytes.length / rows;
  const headRows = rows / heads;
  for (let row = 0; row < rows; row++) {
    const within = row % headRows;
    const source = row - within + (within >> 1) + (within % 2) * (headRows / 2);
    bytes.copy(result, row * rowBytes, source * rowBytes, (source + 1) * rowBytes);
  }
  return result;
}
