import { readFile } from "node:fs/promises";
import { readGgufFileInfo } from "node-llama-cpp";
import { expect, it } from "vitest";
import { converted, headSize, tinyRepo } from "../tiny-model.fixture.ts";
import { asFloat32, bf16ToF16 } from "./floats.ts";

function floats(bytes: Buffer): number[] {
  return Array.from({ length: bytes.length / 4 }, (_, at) => bytes.readFloatLE(at * 4));
}

it("writes metadata that the engine's reader understands", async () => {
  const pretokenizers = [{ type: "Digits", individual_digits: true }, { type: "ByteLevel" }];
  const path = await converted(tinyRepo({ tokenizer: { pre_tokenizer: { type: "Sequence", pretokenizers } } }));
  expect((await readGgufFileInfo(path)).metadata).toMatchObject({
    llama: { block_count: 1, attention: { head_count: 2, head_count_kv: 1 }, rope: { dimension_count: headSize } },
    tokenizer: { ggml: { pre: "smollm", merges: ["z z"], eos_token_id: 258 } },
  });
});

it("interleaves the two halves of each head in Q and K", async () => {
  const path = await converted(tinyRepo());
  const [file, { tensorInfo }] = await Promise.all([readFile(path), readGgufFileInfo(path)]);
  const rowsOf = (name: string): number[] => {
    const tensor = tensorInfo?.find((each) => each.name === name);
    const [columns = 0, rows = 0] = tensor?.dimensions.map(Number) ?? [];
    const start = Number(tensor?.fileOffset);
    const values = floats(asFloat32(Buffer.from(file.subarray(start, start + rows * columns * 2)), "F16"));
    return values.filter((_, at) => at % columns === 0);
  };
  const head = Array.from({ length: headSize / 2 }, (_, row) => [row, row + headSize / 2]).flat();
  expect(rowsOf("blk.0.attn_k.weight")).toEqual(head);
  expect(rowsOf("blk.0.attn_q.weight")).toEqual([...head, ...head.map((row) => row + headSize)]);
});

it("carries BF16 into F16 exactly within its range, and clamps beyond it", () => {
  const exact = [0, 1, -1.5, 0.0439453125, 2 ** -14, -(2 ** -24), 65_280];
  const bits = new Uint32Array(Float32Array.from([...exact, 2 ** -40, 2 ** 20]).buffer);
  const brain = Buffer.from(Uint16Array.from(bits, (value) => value >>> 16).buffer);
  expect(floats(asFloat32(Buffer.from(bf16ToF16(brain, "BF16")), "F16"))).toEqual([...exact, 0, 65_504]);
});

it.each([
  [{ config: { rope_scaling: { factor: 8 } } }, /RoPE scaling/],
  [{ config: { hidden_size: undefined } }, /no usable embedding_length/],
  [{ config: { vocab_size: 10 } }, /more tokens than the model/],
  [{ tokenizer: { pre_tokenizer: { type: "Metaspace" } } }, /tokenizer is not/],
])("refuses %j", async (options, message) => {
  await expect(converted(tinyRepo(options))).rejects.toThrow(message);
});

it("refuses weights that are cut short", async () => {
  const files = tinyRepo();
  const cut = files["model.safetensors"]?.subarray(0, -10) ?? Buffer.of();
  await expect(converted({ ...files, "model.safetensors": cut })).rejects.toThrow(/cut short/);
});
