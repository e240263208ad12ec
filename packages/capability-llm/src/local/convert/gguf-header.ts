/** `type` is GGUF's name for the type of the value or, for a list, of its items. */
export type GgufValue =
  | { type: "UINT32" | "INT32" | "FLOAT32"; value: number | number[] }
  | { type: "BOOL"; value: boolean }
  | { type: "STRING"; value: string | string[] };

export type GgufMetadata = Record<string, GgufValue>;

/** `shape` is outermost first, as in safetensors. */
export type GgufTensor = { name: string; shape: readonly number[]; type: "F32" | "F16" };

const alignment = 32;
const tensorTypes = { F32: { id: 0, bytes: 4 }, F16: { id: 1, bytes: 2 } };

/** The zeros that must follow `length` bytes of header or tensor. */
export function padding(length: number): Buffer {
  return Buffer.alloc((alignment - (length % alignment)) % alignment);
}

/**
 * Everything in a GGUF v3 file before its tensors, which must follow in this order, each with its `padding`.
 * The library writes the metadata. It can only copy the table of tensors from another file, so that is written here.
 */
export async function ggufHeader(metadata: GgufMetadata, tensors: readonly GgufTensor[]): Promise<Buffer> {
  const { GGUFValueType: types, serializeGgufMetadata } = await import("@huggingface/gguf");
  const typed = Object.entries(metadata).map(([key, { type, value }]) => [
    key,
    Array.isArray(value) ? { type: types.ARRAY, subType: types[type], value } : { type: types[type], value },
  ]);
  const counts = { version: { value: 3 }, tensor_count: { value: BigInt(tensors.length) } };
  // The padding belongs after the table, so the library is told to add none.
  const parts = [serializeGgufMetadata({ ...counts, ...Object.fromEntries(typed) }, { alignment: 1 })];
  let offset = 0;
  for (const { name, shape, type } of tensors) {
    parts.push(string(name), u32(shape.length), ...shape.toReversed().map(u64), u32(tensorTypes[type].id), u64(offset));
    const bytes = shape.reduce((product, size) => product * size, tensorTypes[type].bytes);
    offset += bytes + padding(bytes).length;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, padding(header.length)]);
}

function u32(value: number): Buffer<ArrayBuffer> {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

function u64(value: number): Buffer<ArrayBuffer> {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes;
}

function string(value: string): Buffer<ArrayBuffer> {
  const bytes = Buffer.from(value);
  return Buffer.concat([u64(bytes.length), bytes]);
}
