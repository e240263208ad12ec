import type { FileHandle } from "node:fs/promises";

const bytesPerValue = { F32: 4, F16: 2, BF16: 2 };

export type StoredTensor = {
  name: string;
  dtype: keyof typeof bytesPerValue;
  shape: number[];
  read(): Promise<Buffer<ArrayBuffer>>;
};

type Entry = { dtype: string; shape: number[]; data_offsets: [number, number] };

/** Lists a safetensors file, whose tensors are then read one at a time so that memory stays small. */
export async function listTensors(file: FileHandle): Promise<StoredTensor[]> {
  const { size } = await file.stat();
  const readAt = async (position: number, length: number): Promise<Buffer<ArrayBuffer>> => {
    if (position + length > size) throw new Error("its weights are cut short, or are not a safetensors file");
    const bytes = Buffer.alloc(length);
    await file.read(bytes, 0, length, position);
    return bytes;
  };
  const headerLength = Number((await readAt(0, 8)).readBigUInt64LE());
  const header: Record<string, Entry> = JSON.parse((await readAt(8, headerLength)).toString());
  return Object.entries(header)
    .filter(([name]) => name !== "__metadata__")
    .map(([name, { dtype, shape, data_offsets: range }]) => {
      if (dtype !== "F32" && dtype !== "F16" && dtype !== "BF16") throw new Error(`${name} is stored as ${dtype}`);
      const length = shape.reduce((product, count) => product * count, bytesPerValue[dtype]);
      if (length !== range[1] - range[0]) throw new Error(`the size of ${name} does not match its shape`);
      return { name, dtype, shape, read: () => readAt(8 + headerLength + range[0], length) };
    });
}
