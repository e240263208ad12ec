/** An exact fraction, `top` over `bottom`. It is in lowest terms, and `bottom` is positive. */
export type Ratio = { top: bigint; bottom: bigint };

export const isRatio = (value: object): value is Ratio => "bottom" in value;
export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);
export const digitsOf = ({ top, bottom }: Ratio): number =>
  Math.max(String(magnitude(top)).length, String(bottom).length);

export function gcd(first: bigint, second: bigint): bigint {
  let [a, b] = [magnitude(first), magnitude(second)];
  while (b !== 0n) [a, b] = [b, a % b];
  return a;
}

export function ratio(top: bigint, bottom = 1n): Ratio {
  if (bottom === 0n) throw new RangeError("it divides by zero");
  const common = bottom < 0n ? -gcd(top, bottom) : gcd(top, bottom);
  return { top: top / common, bottom: bottom / common };
}

/** Reads a decimal number that is written without an exponent. */
export function fromDecimal(text: string): Ratio {
  const [whole = "", fraction = ""] = text.split(".");
  return ratio(BigInt(whole + fraction), 10n ** BigInt(fraction.length));
}

/** The fraction as a decimal number, or undefined if its digits never end. */
export function toDecimal({ top, bottom }: Ratio): string | undefined {
  const places = bottom.toString(2).length;
  const scaled = magnitude(top) * 10n ** BigInt(places);
  if (scaled % bottom !== 0n) return undefined;
  const digits = String(scaled / bottom).padStart(places + 1, "0");
  const fraction = digits.slice(-places).replace(/0+$/, "");
  return `${top < 0n ? "-" : ""}${digits.slice(0, -places)}${fraction && `.${fraction}`}`;
}

export const negate = ({ top, bottom }: Ratio): Ratio => ({ top: -top, bottom });
export const add = (a: Ratio, b: Ratio): Ratio => ratio(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom);
export const multiply = (a: Ratio, b: Ratio): Ratio => ratio(a.top * b.top, a.bottom * b.bottom);
export const divide = (a: Ratio, b: Ratio): Ratio => ratio(a.top * b.bottom, a.bottom * b.top);
export const isLess = (a: Ratio, b: Ratio): boolean => a.top * b.bottom < b.top * a.bottom;
export const floor = ({ top, bottom }: Ratio): Ratio => ratio(top / bottom - (top % bottom < 0n ? 1n : 0n));

/** Raises a fraction to a whole power. The caller must make sure that the result is not huge. */
export function power({ top, bottom }: Ratio, exponent: bigint): Ratio {
  return exponent < 0n ? ratio(bottom ** -exponent, top ** -exponent) : ratio(top ** exponent, bottom ** exponent);
}

/** Rounds to a number of decimal places. Halves go away from zero. */
export function round(value: Ratio, places: bigint): Ratio {
  if (value.top < 0n) return negate(round(negate(value), places));
  const scale = power(ratio(10n), places);
  return divide(floor(add(multiply(value, scale), ratio(1n, 2n))), scale);
}
