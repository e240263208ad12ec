import type { BigNumber, MathJsInstance, Unit } from "mathjs";
import * as exact from "./ratio.ts";
import { isRatio, type Ratio, ratio } from "./ratio.ts";

/** Only a `Ratio` is exact. Whatever is made from a rounded value is rounded too. */
export type Value = Ratio | BigNumber | Unit;

export const workingDigits = 64;
/** How many of the working digits can be trusted. The rest may be rounding error. */
const reliableDigits = 50;
const maxExactDigits = 1_000;
const maxExponent = 100_000;

/** Arithmetic whose cost is bounded for any input. Each operation throws a `RangeError` that says what it cannot do. */
export class Arithmetic {
  readonly math: MathJsInstance;

  constructor(math: MathJsInstance) {
    this.math = math;
  }

  literal(value: BigNumber): Value {
    const fits = value.isFinite() && Math.abs(value.e) <= maxExactDigits;
    return this.bounded(fits ? exact.fromDecimal(value.toFixed()) : value);
  }

  /** Every intermediate result goes through this, so that no operation is handed a huge one. */
  bounded(value: Value): Value {
    if (isRatio(value)) return exact.digitsOf(value) > maxExactDigits ? this.rounded(value) : value;
    const size: unknown = this.math.isUnit(value) ? (value.value ?? this.math.bignumber(1)) : value;
    if (!this.math.isBigNumber(size) || size.isNaN()) throw new RangeError("it has no real value");
    if (!size.isFinite() || Math.abs(size.e) > maxExponent) {
      throw new RangeError(`a value is infinite, or outside 1e-${maxExponent} to 1e${maxExponent}`);
    }
    return value;
  }

  /** The value as a decimal of `workingDigits` digits. Throws for a value with a unit. */
  rounded(value: Value): BigNumber {
    if (isRatio(value)) return this.math.bignumber(String(value.top)).div(String(value.bottom));
    if (this.math.isUnit(value)) throw new RangeError("a unit stands where a plain number is needed");
    return value;
  }

  /** The value in a form that mathjs takes: a decimal, or a quantity with a unit. */
  measured(value: Value): BigNumber | Unit {
    return isRatio(value) ? this.rounded(value) : value;
  }

  /** The value as an exact integer. Throws if it is not one, or if its magnitude is over `most`. */
  whole(value: Value, most?: bigint): bigint {
    if (!isRatio(value) || value.bottom !== 1n) throw new RangeError("an exact whole number is needed");
    if (most !== undefined && exact.magnitude(value.top) > most) throw new RangeError(`an argument is over ${most}`);
    return value.top;
  }

  add(a: Value, b: Value): Value {
    if (isRatio(a) && isRatio(b)) return exact.add(a, b);
    if (this.math.isUnit(a) && this.math.isUnit(b)) return this.math.add(a, b);
    const first = this.rounded(a);
    const sum = first.plus(this.rounded(b));
    // When two rounded numbers nearly cancel, what is left is rounding error, so it becomes zero or is refused.
    if (sum.abs().gt(first.abs().times(`1e-${reliableDigits - 10}`))) return sum;
    if (first.e > 20) throw new RangeError("it subtracts rounded numbers so large that no digit of the result is sure");
    return sum.abs().gt(first.abs().times(`1e-${reliableDigits}`)) ? sum : this.math.bignumber(0);
  }

  negate(value: Value): Value {
    return this.multiply(value, ratio(-1n));
  }

  multiply(a: Value, b: Value): Value {
    if (isRatio(a) && isRatio(b)) return exact.multiply(a, b);
    return this.math.multiply(this.measured(a), this.measured(b)) as Value;
  }

  divide(a: Value, b: Value): Value {
    if (isRatio(a) && isRatio(b)) return exact.divide(a, b);
    return this.math.divide(this.measured(a), this.measured(b)) as Value;
  }

  power(base: Value, exponent: Value): Value {
    if (this.math.isUnit(base)) return this.math.pow(base, this.rounded(ratio(this.whole(exponent, 10n)))) as Value;
    if (isRatio(base) && isRatio(exponent) && exponent.bottom <= 20n) {
      const root = exponent.bottom === 1n ? base : this.root(base, exponent.bottom);
      const isSmall =
        isRatio(root) && BigInt(exact.digitsOf(root)) * exact.magnitude(exponent.top) <= 4 * maxExactDigits;
      if (isSmall) return exact.power(root, exponent.top);
      return this.#roundedPower(root, ratio(exponent.top));
    }
    return this.#roundedPower(base, exponent);
  }

  #roundedPower(base: Value, exponent: Value): BigNumber {
    if (this.rounded(exponent).abs().gt(1e20)) throw new RangeError("an exponent is over 1e20");
    return this.rounded(base).pow(this.rounded(exponent));
  }

  root(value: Value, degree: bigint): Value {
    const number = this.rounded(value);
    if (degree < 1n || (number.lt(0) && degree % 2n === 0n)) throw new RangeError("it has no real value");
    const size = number.abs().pow(this.rounded(ratio(1n, degree)));
    const root = number.lt(0) ? size.neg() : size;
    if (!isRatio(value) || degree > 20n) return root;
    const guess = this.#reliablePart(root);
    const raised = exact.power(guess, degree);
    return raised.top === value.top && raised.bottom === value.bottom ? guess : root;
  }

  /**
   * Applies a function with jumps, such as `floor`. A rounded argument is first cut to its reliable digits, because an
   * error in its last digit could otherwise change the whole result.
   */
  stepwise(values: Value[], apply: (...values: Ratio[]) => Ratio): Value {
    const result = apply(...values.map((value) => (isRatio(value) ? value : this.#small(this.rounded(value)))));
    return values.every(isRatio) ? result : this.rounded(result);
  }

  #small(value: BigNumber): Ratio {
    if (value.e >= 30 || value.e < -maxExactDigits) {
      throw new RangeError("a rounded number is too large or too small to take its whole part or a remainder");
    }
    return this.#reliablePart(value);
  }

  #reliablePart(value: BigNumber): Ratio {
    return exact.fromDecimal(value.toSignificantDigits(reliableDigits).toFixed());
  }

  isLess(a: Value, b: Value): boolean {
    return isRatio(a) && isRatio(b) ? exact.isLess(a, b) : this.rounded(a).lt(this.rounded(b));
  }

  /** The sine or cosine. A result within rounding error of zero becomes zero, so that `sin(pi)` is 0. */
  trig(name: "sin" | "cos", value: Value): BigNumber {
    const angle = this.math.isUnit(value) ? this.math.bignumber(value.toNumeric("rad")) : this.rounded(value);
    if (angle.abs().gt(1e12)) throw new RangeError("an angle is over 1e12");
    if (angle.e < -workingDigits) return name === "sin" ? angle : this.math.bignumber(1);
    const result = angle[name]();
    return angle.abs().gt(1) && result.e < -reliableDigits ? this.math.bignumber(0) : result;
  }
}
