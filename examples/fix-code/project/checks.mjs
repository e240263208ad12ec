import { median } from "./src/median.mjs";

const cases = [
  { numbers: [3, 1, 2], expected: 2 },
  { numbers: [10, 9, 100], expected: 10 },
  { numbers: [4, 1, 3, 2], expected: 2.5 },
];

for (const { numbers, expected } of cases) {
  const actual = median(numbers);
  if (actual === expected) continue;
  console.log(`median([${numbers}]) gave ${actual}, and should give ${expected}`);
  process.exitCode = 1;
}
