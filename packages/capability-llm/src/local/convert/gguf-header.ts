export type GgufValue =
  | { type: "u32" | "f32"; value: number }
  | { type: "bool"; value: boolean }
  | { type: "string"; value: string }
  | { type: "strings"; value: readonly string[] }
  | { type: "i32s"; value: readonly number[] };

export type GgufMetadata = Record<string, GgufValue>;

/** `shape` is outermost first, as in safetensors. */
export type GgufTensor = { name: string; shape: readonly number[]; type: "F32" | "F16" };

const alignment = 32;
const valueTypes = { u32: 4, i32: 5, f32: 6, bool: 7, string: 8, array: 9 };
const tensorTypes = { F32: { id: 0, bytes: 4 }, F16: { id: 1, bytes: 2 } };

/** The zeros that must follow `length` bytes of header or tensor. */
export function padding(length: number): Buffer {
  return Buffer.alloc((alignment - (length % alignment)) % alignment);
}

/** Everything in a GGUF v3 file before its tensors, which must follow in this order, each with its `padding`. */
export function ggufHeader(metadata: GgufMetadata, tensors: readonly GgufTensor[]): Buffer {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(entries.length)];
  for (const [key, value] of entries) parts.push(string(key), Buffer.concat(encode(value)));
  let offset = 0;
  for (const { name, shape, type } of tensors) {
    parts.push(string(name), u32(shape.length), ...shape.toReversed().map(u64), u32(tensorTypes[type].id), u64(offset));
    const bytes = shape.reduce((product, size) => product * size, tensorTypes[type].bytes);
    offset += bytes + padding(bytes).length;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, padding(header.length)]);
}

function encode({ type, value }: GgufValue): Buffer[] {
  switch (type) {
    case "u32":
      return [u32(valueTypes.u32), u32(value)];
    case "f32":
      return [u32(valueTypes.f32), Buffer.from(Float32Array.of(value).buffer)];
    case "bool":
      return [u32(valueTypes.bool), Buffer.of(value ? 1 : 0)];
    case "string":
      return [u32(valueTypes.string), string(value)];
    case "strings":
      return [u32(valueTypes.array), u32(valueTypes.string), u64(value.length), ...value.map(string)];
    case "i32s":
      return [u32(valueTypes.array), u32(valueTypes.i32), u64(value.length), Buffer.from(new Int32Array(value).buffer)];
  }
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
