import type { GgufMetadata } from "./gguf-header.ts";

/** What is read from config.json. */
export type LlamaConfig = {
  model_type?: string;
  hidden_act?: string;
  hidden_size: number;
  intermediate_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  num_key_value_heads?: number;
  head_dim?: number;
  max_position_embeddings: number;
  rms_norm_eps: number;
  rope_theta?: number;
  rope_scaling?: unknown;
  rope_parameters?: { rope_type?: string; rope_theta?: number };
  vocab_size: number;
};

/**
 * The GGUF metadata of a Llama config. Throws for a variant that is not supported, since it would convert without an
 * error and then produce nonsense.
 */
export function llamaMetadata(config: LlamaConfig): GgufMetadata {
  if (config.model_type !== "llama") throw new Error(`its architecture is "${config.model_type}", not "llama"`);
  if ((config.hidden_act ?? "silu") !== "silu") throw new Error(`its activation is "${config.hidden_act}"`);
  if (config.rope_scaling || (config.rope_parameters?.rope_type ?? "default") !== "default") {
    throw new Error("it uses RoPE scaling");
  }
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  const counts = {
    vocab_size: config.vocab_size,
    context_length: config.max_position_embeddings,
    embedding_length: config.hidden_size,
    feed_forward_length: config.intermediate_size,
    block_count: config.num_hidden_layers,
    "attention.head_count": config.num_attention_heads,
    "attention.head_count_kv": config.num_key_value_heads ?? config.num_attention_heads,
    "attention.key_length": headSize,
    "attention.value_length": headSize,
    "rope.dimension_count": headSize,
  };
  const ropeBase = config.rope_parameters?.rope_theta ?? config.rope_theta ?? 10_000;
  const metadata: GgufMetadata = {
    "general.architecture": { type: "STRING", value: "llama" },
    "llama.attention.layer_norm_rms_epsilon": { type: "FLOAT32", value: config.rms_norm_eps ?? 1e-6 },
    "llama.rope.freq_base": { type: "FLOAT32", value: ropeBase },
  };
  for (const [key, value] of Object.entries(counts)) {
    if (!Number.isInteger(value) || value <= 0) throw new Error(`its config.json gives no usable ${key}`);
    metadata[`llama.${key}`] = { type: "UINT32", value };
  }
  return metadata;
}
