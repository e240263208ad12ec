import type { StoredTensor } from "./safetensors.ts";

type Dtype = StoredTensor["dtype"];

let conversionTable: Uint16Array | undefined;

/**
 * Converts BF16 values to F16 in place, and leaves other types alone. Every llama.cpp backend is fast on F16, and few
 * are on BF16.
 */
export function bf16ToF16(bytes: Buffer<ArrayBuffer>, dtype: Dtype): Buffer {
  if (dtype !== "BF16") return bytes;
  conversionTable ??= Uint16Array.from({ length: 0x10000 }, (_, bits) => toF16(fromBf16(bits)));
  const table = conversionTable;
  const values = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  for (let at = 0; at < values.length; at++) values[at] = table[values[at] as number] as number;
  return bytes;
}

export function asFloat32(bytes: Buffer<ArrayBuffer>, dtype: Dtype): Buffer {
  if (dtype === "F32") return bytes;
  const values = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  return Buffer.from(Float32Array.from(values, dtype === "BF16" ? fromBf16 : fromF16).buffer);
}

function fromBf16(bits: number): number {
  return new Float32Array(Uint32Array.of(bits << 16).buffer)[0] as number;
}

function fromF16(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const size = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return bits & 0x8000 ? -size : size;
}

/** Rounds to the nearest F16, and clamps what is too large for one. */
function toF16(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const size = Math.min(Math.abs(value), 65_504);
  const exponent = Math.max(Math.floor(Math.log2(size)), -14);
  return (value < 0 ? 0x8000 : 0) | (((exponent + 14) << 10) + Math.round(size * 2 ** (10 - exponent)));
}
