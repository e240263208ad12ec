import { expect, it } from "vitest";
import { call, refusal } from "../call.fixture.ts";
import { calculator } from "./calculator.ts";

const calculate = (expression) => call(calculator(), { expression });

it.each([
  ["0.1 + 0.2", "0.3"],
  ["1/3 * 3", "1"],
  ["-1/8", "-0.125"],
  ["1.10 - 1.1", "0"],
  ["2**200", String(2n ** 200n)],
  ["1e200 + 1 - 1e200", "1"],
  ["9007199254740993 × 3", "27021597764222979"],
  ["7^300 mod 13", String(7n ** 300n % 13n)],
  ["25!", "15511210043330985984000000"],
  ["-2^2 + 2^-1", "-3.5"],
  ["sqrt(2.25) + 27^(2/3) + cbrt(-8) + nthRoot(32, 5)", "10.5"],
  ["round(2.675, 2)", "2.68"],
  ["round(-2.5) + round(1250, -2)", "1297"],
  ["floor(-1.5) + ceil(1.0000000000000000001) + abs(-3)", "3"],
  ["15% of 80", "12"],
  ["80 * 15%", "12"],
  ["200 + 10% - 5", "215"],
  ["200 - 10%", "180"],
  ["10% + 5%", "0.15"],
  ["10 % 3", "1"],
  ["10 % -3", "-2"],
  ["combinations(52, 5) + permutations(5, 2)", "2598980"],
  ["gcd(12, 18) + lcm(4, 6)", "18"],
  ["median(9, 1, 4, 2) + mean(1, 2) + max(1, 10, 2) + min(3, -1) + sum(1, 2)", "16.5"],
])("works out %s exactly", async (expression, result) => {
  expect(await calculate(expression)).toBe(result);
});

it.each([
  ["2/3", "0.66666666666666666667 (rounded to 20 digits; exactly 2/3)"],
  ["sqrt(2)", "1.4142135623730950488 (rounded"],
  ["1 + sqrt(2) / 1e40", "1 (rounded"],
  ["sqrt(2)^2 - 2", "0 (rounded"],
  ["floor(sqrt(3)^2)", "3 (rounded"],
  ["2^10000", "1.9950631168807583849e+3010 (rounded"],
  ["5000!", "4.2285779266055435222e+16325 (rounded"],
  ["sin(pi)", "0 (rounded"],
  ["sin(30 deg)", "0.5 (rounded"],
  ["cos(90 deg)", "0 (rounded"],
  ["4 atan(1)", "3.1415926535897932385 (rounded"],
  ["log(8, 2) + ln(e) + log10(1000)", "7 (rounded"],
  ["5 km to mi", "3.1068559611867 mi (rounded"],
  ["212 degF to degC", "100 degC (rounded"],
  ["-40 degF to degC", "-40 degC (rounded"],
  ["2 m - 30 cm to cm", "170 cm (rounded"],
  ["36 km/h to m/s", "10 m / s (rounded"],
  ["(3 m)^2", "9 m^2 (rounded"],
])("marks %s as rounded", async (expression, start) => {
  expect((await calculate(expression)).slice(0, start.length + 2)).toBe(`≈ ${start}`);
});

it.each([
  ["1/0", "divides by zero"],
  ["0^-1", "divides by zero"],
  ["sqrt(-1)", "no real value"],
  ["ln(-1)", "no real value"],
  ["tan(pi/2)", "infinite"],
  ["1e200 + sqrt(2) - 1e200", "no digit"],
  ["2^10000 mod 7", "too large"],
  ["5001!", "over 5000"],
  ["combinations(1e9, 1e8)", "over 5000"],
  [`${"5000! + ".repeat(7)}1`, "too many"],
  ["9^9^9", "outside"],
  ["9^9^9^9", "outside"],
  ["1.5^1e900", "over 1e20"],
  ["1e999999", "outside"],
  ["1e-99999999999999999999", "too large"],
  ["round(1, 1e9)", "over 100"],
  ["sin(1e500)", "angle"],
  ["cos(1e500 deg)", "angle"],
  ["cosh(1e9)", "from -1000"],
  ["sinh(1e-9999)", "nearer to zero"],
  ["exp(1e9)", "exp takes"],
  ["(2 m)^1e9", "over 10"],
  ["1:1e9", "not allowed"],
  ["[1, 2]", "not allowed"],
  ["x = 1", "not allowed"],
  ["f(x) = f(x)", "not allowed"],
  ['evaluate("1")', "not allowed"],
  ["zeros(1e5, 1e5)", "no function"],
  ["import(1)", "no function"],
  ["constructor(1)", "no function"],
  ["pi.constructor", "only numbers"],
  ["pi.toFixed(1e9)", "only numbers"],
  ["x + 1", "no variables"],
  ["sqrt(1, 2)", "2 argument"],
  ["1 +", "Unexpected end"],
  [`${"(".repeat(51)}1${")".repeat(51)}`, "nested"],
  [`${"1+".repeat(500)}1`, "longer than 1000"],
])("refuses %s", async (expression, message) => {
  await expect(calculate(expression)).rejects.toMatchObject(refusal(message));
});

it("does not double its work with each percentage", async () => {
  expect(await calculate(`7${" + 0%".repeat(150)}`)).toBe("7");
  expect(await calculate(`${"7%(".repeat(45)}9${")".repeat(45)}`.replaceAll("7%", "1+7%"))).toMatch(/^\d$/);
});
