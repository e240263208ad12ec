import type { BigNumber } from "mathjs";
import type { Arithmetic, Value } from "./arithmetic.ts";
import * as exact from "./ratio.ts";
import { ratio } from "./ratio.ts";

/** A function that takes from `least` to `most` arguments. */
export type MathFunction = { least: number; most: number; apply(...values: Value[]): Value };

const maxFactorial = 5_000n;

const takes = (least: number, most: number, apply: MathFunction["apply"]): MathFunction => ({ least, most, apply });
const one = (apply: (value: Value) => Value): MathFunction => takes(1, 1, apply);
const two = (apply: (a: Value, b: Value) => Value): MathFunction => takes(2, 2, apply);
const many = (apply: (values: Value[]) => Value): MathFunction => takes(1, Infinity, (...values) => apply(values));

/** All that an expression can call. Operators are here under the names that the mathjs parser gives them. */
export function functionsOf(ops: Arithmetic): ReadonlyMap<string, MathFunction> {
  const { math } = ops;
  const fold = (values: Value[], step: (a: Value, b: Value) => Value): Value =>
    values.reduce((a, b) => ops.bounded(step(a, b)));
  const sum = (values: Value[]): Value => fold(values, (a, b) => ops.add(a, b));
  const mean = (values: Value[]): Value => ops.divide(sum(values), ratio(BigInt(values.length)));
  const sorted = (values: Value[]): Value[] => values.toSorted((a, b) => +ops.isLess(b, a) - +ops.isLess(a, b));
  const ln = (value: Value): BigNumber => ops.rounded(value).ln();

  /**
   * These functions are computed by series, whose time grows with the argument or its exponent, so both are limited.
   */
  const series = (name: "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh", most: number): MathFunction =>
    one((value) => {
      const number = ops.rounded(value);
      if (number.abs().gt(most)) throw new RangeError(`${name} takes a number from -${most} to ${most}`);
      if (number.e < -100) throw new RangeError(`${name} takes no number nearer to zero than 1e-100, except zero`);
      return number[name]();
    });

  const count = (value: Value): bigint => {
    const number = ops.whole(value, maxFactorial);
    if (number < 0n) throw new RangeError("a count is negative");
    return number;
  };
  const falling = (from: bigint, factors: bigint): bigint => {
    let product = 1n;
    for (let step = 0n; step < factors; step++) product *= from - step;
    return product;
  };
  const arrangements = (n: Value, k: Value): bigint => {
    const from = ops.whole(n, 10n ** 12n);
    if (from < 0n) throw new RangeError("a count is negative");
    return falling(from, count(k));
  };
  const factorial = (value: Value): bigint => falling(count(value), count(value));
  const gcd = (a: Value, b: Value): bigint => exact.gcd(ops.whole(a), ops.whole(b));

  return new Map(
    Object.entries({
      add: two((a, b) => ops.add(a, b)),
      subtract: two((a, b) => ops.add(a, ops.negate(b))),
      multiply: two((a, b) => ops.multiply(a, b)),
      divide: two((a, b) => ops.divide(a, b)),
      unaryMinus: one((value) => ops.negate(value)),
      unaryPlus: one((value) => value),
      pow: two((a, b) => ops.power(a, b)),
      mod: two((a, b) =>
        ops.stepwise([a, b], (x, y) => exact.add(x, exact.negate(exact.multiply(y, exact.floor(exact.divide(x, y)))))),
      ),
      to: two((a, b) => {
        if (math.isUnit(a) && math.isUnit(b)) return a.to(b);
        throw new RangeError('"to" needs a unit on each side, as in 5 km to mi');
      }),
      abs: one((value) => (ops.isLess(value, ratio(0n)) ? ops.negate(value) : value)),
      floor: one((value) => ops.stepwise([value], exact.floor)),
      ceil: one((value) => ops.stepwise([value], (x) => exact.negate(exact.floor(exact.negate(x))))),
      round: takes(1, 2, (value, places = ratio(0n)) =>
        ops.stepwise([value], (x) => exact.round(x, ops.whole(places, 100n))),
      ),
      sqrt: one((value) => ops.root(value, 2n)),
      cbrt: one((value) => ops.root(value, 3n)),
      nthRoot: two((value, degree) => ops.root(value, ops.whole(degree, 1_000_000n))),
      exp: one((value) => {
        if (ops.rounded(value).abs().gt(200_000)) throw new RangeError("exp takes a number from -200000 to 200000");
        return ops.rounded(value).exp();
      }),
      ln: one(ln),
      log: takes(1, 2, (value, base?: Value) => (base ? ln(value).div(ln(base)) : ln(value))),
      log2: one((value) => ln(value).div(ln(ratio(2n)))),
      log10: one((value) => ln(value).div(ln(ratio(10n)))),
      sin: one((value) => ops.trig("sin", value)),
      cos: one((value) => ops.trig("cos", value)),
      tan: one((value) => ops.trig("sin", value).div(ops.trig("cos", value))),
      asin: series("asin", 1),
      acos: series("acos", 1),
      atan: series("atan", 1e100),
      sinh: series("sinh", 1_000),
      cosh: series("cosh", 1_000),
      tanh: series("tanh", 1_000),
      factorial: one((value) => ratio(factorial(value))),
      permutations: two((n, k) => ratio(arrangements(n, k))),
      combinations: two((n, k) => ratio(arrangements(n, k) / factorial(k))),
      gcd: many((values) => fold(values, (a, b) => ratio(gcd(a, b)))),
      lcm: many((values) =>
        fold(values, (a, b) => ratio(exact.magnitude(ops.whole(a) * ops.whole(b)), gcd(a, b) || 1n)),
      ),
      min: many((values) => fold(values, (a, b) => (ops.isLess(b, a) ? b : a))),
      max: many((values) => fold(values, (a, b) => (ops.isLess(a, b) ? b : a))),
      sum: many(sum),
      mean: many(mean),
      median: many((values) => mean(sorted(values).slice((values.length - 1) >> 1, (values.length >> 1) + 1))),
    }),
  );
}
