import type { BigNumber } from "mathjs";
import type { Arithmetic, Value } from "./arithmetic.ts";
import * as exact from "./ratio.ts";
import { ratio } from "./ratio.ts";

export type MathFunction = { least: number; most: number; apply(...values: Value[]): Value };

const largestFactorial = 5_000n;

const takes = (least: number, most: number, apply: MathFunction["apply"]): MathFunction => ({ least, most, apply });
const one = (apply: (value: Value) => Value): MathFunction => takes(1, 1, apply);
const two = (apply: (a: Value, b: Value) => Value): MathFunction => takes(2, 2, apply);
const many = (apply: (values: Value[]) => Value): MathFunction => takes(1, Infinity, (...values) => apply(values));

/** All that an expression can call. Operators are here under the names that the mathjs parser gives them. */
export function functionsOf(on: Arithmetic): ReadonlyMap<string, MathFunction> {
  const { math } = on;
  const fold = (values: Value[], step: (a: Value, b: Value) => Value): Value =>
    values.reduce((a, b) => on.bounded(step(a, b)));
  const sum = (values: Value[]): Value => fold(values, (a, b) => on.add(a, b));
  const mean = (values: Value[]): Value => on.divide(sum(values), ratio(BigInt(values.length)));
  const sorted = (values: Value[]): Value[] => values.toSorted((a, b) => +on.isLess(b, a) - +on.isLess(a, b));
  const ln = (value: Value): BigNumber => on.rounded(value).ln();

  /** The series behind these take time that grows with the argument's exponent, or with the argument itself. */
  const series = (name: "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh", most: number): MathFunction =>
    one((value) => {
      const number = on.rounded(value);
      if (number.abs().gt(most)) throw new RangeError(`${name} takes a number from -${most} to ${most}`);
      if (number.e < -100) throw new RangeError(`${name} takes no number nearer to zero than 1e-100, except zero`);
      return number[name]();
    });

  const count = (value: Value): bigint => {
    const number = on.whole(value, largestFactorial);
    if (number < 0n) throw new RangeError("a count is negative");
    return number;
  };
  const falling = (from: bigint, factors: bigint): bigint => {
    let product = 1n;
    for (let step = 0n; step < factors; step++) product *= from - step;
    return product;
  };
  const arrangements = (n: Value, k: Value): bigint => {
    const from = on.whole(n, 10n ** 12n);
    if (from < 0n) throw new RangeError("a count is negative");
    return falling(from, count(k));
  };
  const factorial = (value: Value): bigint => falling(count(value), count(value));
  const gcd = (a: Value, b: Value): bigint => exact.gcd(on.whole(a), on.whole(b));

  return new Map(
    Object.entries({
      add: two((a, b) => on.add(a, b)),
      subtract: two((a, b) => on.add(a, on.negate(b))),
      multiply: two((a, b) => on.multiply(a, b)),
      divide: two((a, b) => on.divide(a, b)),
      unaryMinus: one((value) => on.negate(value)),
      unaryPlus: one((value) => value),
      pow: two((a, b) => on.power(a, b)),
      mod: two((a, b) =>
        on.stepwise([a, b], (x, y) => exact.add(x, exact.negate(exact.multiply(y, exact.floor(exact.divide(x, y)))))),
      ),
      to: two((a, b) => {
        if (math.isUnit(a) && math.isUnit(b)) return a.to(b);
        throw new RangeError('"to" needs a unit on each side, as in 5 km to mi');
      }),
      abs: one((value) => (on.isLess(value, ratio(0n)) ? on.negate(value) : value)),
      floor: one((value) => on.stepwise([value], exact.floor)),
      ceil: one((value) => on.stepwise([value], (x) => exact.negate(exact.floor(exact.negate(x))))),
      round: takes(1, 2, (value, places = ratio(0n)) =>
        on.stepwise([value], (x) => exact.round(x, on.whole(places, 100n))),
      ),
      sqrt: one((value) => on.root(value, 2n)),
      cbrt: one((value) => on.root(value, 3n)),
      nthRoot: two((value, degree) => on.root(value, on.whole(degree, 1_000_000n))),
      exp: one((value) => {
        if (on.rounded(value).abs().gt(200_000)) throw new RangeError("exp takes a number from -200000 to 200000");
        return on.rounded(value).exp();
      }),
      ln: one(ln),
      log: takes(1, 2, (value, base?: Value) => (base ? ln(value).div(ln(base)) : ln(value))),
      log2: one((value) => ln(value).div(ln(ratio(2n)))),
      log10: one((value) => ln(value).div(ln(ratio(10n)))),
      sin: one((value) => on.wave("sin", value)),
      cos: one((value) => on.wave("cos", value)),
      tan: one((value) => on.wave("sin", value).div(on.wave("cos", value))),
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
      lcm: many((values) => fold(values, (a, b) => ratio(exact.magnitude(on.whole(a) * on.whole(b)), gcd(a, b) || 1n))),
      min: many((values) => fold(values, (a, b) => (on.isLess(b, a) ? b : a))),
      max: many((values) => fold(values, (a, b) => (on.isLess(a, b) ? b : a))),
      sum: many(sum),
      mean: many(mean),
      median: many((values) => mean(sorted(values).slice((values.length - 1) >> 1, (values.length >> 1) + 1))),
    }),
  );
}
