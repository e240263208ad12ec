import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { convertLlama, describeLlama } from "./convert/convert-llama.ts";

export const plainTemplate =
  "{% for m in messages %}<|start|>{{ m.role }}:{{ m.content }}<|end|>{% endfor %}<|start|>assistant:";

export const toolTemplate =
  "{% if tools %}<|start|>tools:{{ tools | tojson }}<|end|>{% endif %}" +
  "{% for m in messages %}<|start|>{{ m.role }}:{{ m.content }}" +
  "{% if m.tool_calls %}{% for c in m.tool_calls %}<tool_call>{{ c.function | tojson }}</tool_call>{% endfor %}{% endif %}" +
  "<|end|>{% endfor %}<|start|>assistant:";

/** A byte as byte-level BPE vocabularies spell it: itself if it is visible, or else a character above 255. */
export function byteToken(byte: number): string {
  const visible = (code: number): boolean => (code > 32 && code < 127) || (code > 160 && code !== 173);
  const hiddenBefore = Array.from({ length: byte }, (_, code) => code).filter((code) => !visible(code));
  return String.fromCharCode(visible(byte) ? byte : 256 + hiddenBefore.length);
}

export const headSize = 32;
const width = 288;
const ordinary = [...Array.from({ length: 256 }, (_, byte) => byteToken(byte)), "zz"];
const added = ["<|start|>", "<|end|>", "<tool_call>", "<tool_call>!"];
const vocabulary = [...ordinary, ...added];

/** What the model likes best, in order, when its script says nothing or a grammar forbids that. */
const likes = ["<|end|>", "}", "]", '"', ",", "7"];

export type TinyOptions = {
  /** Which token follows which. A reply starts after ":". */
  script?: Record<string, string>;
  template?: string;
  config?: object;
  tokenizer?: object;
};

/**
 * A real Llama repository of a few hundred kilobytes, whose next token depends only on the last one.
 * Attention's output is zero, so each row of Q and K is free to hold its own number, which shows where it ends up.
 */
export function tinyRepo(options: TinyOptions = {}): Record<string, Buffer> {
  const { script = { ":": "H", H: "i" }, template = toolTemplate } = options;
  const liking = (next: number, last: number): number => {
    const token = vocabulary[next] ?? "";
    if (script[vocabulary[last] ?? ""] === token) return 16;
    return likes.includes(token) ? 8 - likes.indexOf(token) : 0;
  };
  const layer = "model.layers.0";
  const json = (value: object): Buffer => Buffer.from(JSON.stringify(value));
  return {
    "config.json": json({
      model_type: "llama",
      hidden_size: width,
      intermediate_size: 32,
      num_hidden_layers: 1,
      num_attention_heads: 2,
      num_key_value_heads: 1,
      head_dim: headSize,
      max_position_embeddings: 4096,
      rms_norm_eps: 1e-5,
      vocab_size: vocabulary.length,
      ...options.config,
    }),
    "tokenizer.json": json({
      model: { type: "BPE", vocab: Object.fromEntries(ordinary.map((text, id) => [text, id])), merges: [["z", "z"]] },
      added_tokens: added.map((content, at) => ({ id: ordinary.length + at, content, special: at < 2 })),
      pre_tokenizer: { type: "ByteLevel" },
      ...options.tokenizer,
    }),
    "tokenizer_config.json": json({ bos_token: "<|start|>", eos_token: "<|end|>", chat_template: template }),
    "model.safetensors": safetensors([
      ["model.embed_tokens", [vocabulary.length, width], (row, column) => Number(row === column)],
      ["lm_head", [vocabulary.length, width], liking],
      ["model.norm", [width], () => 2 ** -6],
      [`${layer}.input_layernorm`, [width], () => 2 ** -10],
      [`${layer}.post_attention_layernorm`, [width], () => 1],
      [`${layer}.self_attn.q_proj`, [2 * headSize, width], (row) => row],
      [`${layer}.self_attn.k_proj`, [headSize, width], (row) => row],
      [`${layer}.self_attn.v_proj`, [headSize, width], () => 0],
      [`${layer}.self_attn.o_proj`, [width, 2 * headSize], () => 0],
      [`${layer}.mlp.gate_proj`, [32, width], () => 0],
      [`${layer}.mlp.up_proj`, [32, width], () => 0],
      [`${layer}.mlp.down_proj`, [width, 32], () => 0],
    ]),
  };
}

function safetensors(tensors: [string, number[], (row: number, column: number) => number][]): Buffer {
  const header: Record<string, object> = { __metadata__: {} };
  let offset = 0;
  const bodies = tensors.map(([name, shape, value]) => {
    const [rows = 1, columns = 1] = shape;
    const floats = Float32Array.from({ length: rows * columns }, (_, at) =>
      value(Math.floor(at / columns), at % columns),
    );
    const body = Buffer.from(Uint16Array.from(new Uint32Array(floats.buffer), (bits) => bits >>> 16).buffer);
    header[`${name}.weight`] = { dtype: "BF16", shape, data_offsets: [offset, offset + body.length] };
    offset += body.length;
    return body;
  });
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, ...bodies]);
}

/** Removed when the test ends. Its name has a space in it, as users' folders do. */
export async function temporaryFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "belay local "));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** The path of `files` converted to GGUF. */
export async function converted(files: Record<string, Buffer>): Promise<string> {
  const folder = await temporaryFolder();
  for (const [name, bytes] of Object.entries(files)) await writeFile(join(folder, name), bytes);
  const target = join(folder, "tiny.gguf");
  const { signal } = new AbortController();
  await convertLlama(await describeLlama(folder), join(folder, "model.safetensors"), target, signal);
  return target;
}
