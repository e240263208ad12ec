import { setTimeout as sleep } from "node:timers/promises";

/** The two functions that vitest, jest, mocha and `node:test` all have. */
export type TestRunner = {
  /** Declares a group of tests. */
  describe(name: string, body: () => void): unknown;
  /** Declares one test. */
  it(name: string, body: () => Promise<void>): unknown;
};

/**
 * Declares one test for each check. With no `given` runner, it uses the global `describe` and `it`. `using` runs a
 * check on a fresh subject.
 */
export function describeChecks<Subject>(
  title: string,
  checks: Record<string, (subject: Subject) => Promise<void>>,
  given: TestRunner | undefined,
  using: (check: (subject: Subject) => Promise<void>) => Promise<void>,
): void {
  const runner = given ?? (globalThis as unknown as TestRunner);
  if (typeof runner.describe !== "function") {
    throw new TypeError("There is no test runner. Pass { describe, it } as the third argument.");
  }
  runner.describe(title, () => {
    for (const [behaviour, check] of Object.entries(checks)) runner.it(behaviour, () => using(check));
  });
}

/** Polls until the condition holds. A store keeps its own clock, which a conformance suite cannot fake. */
export async function until(condition: () => Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + 2_000; !(await condition()); await sleep(5))
    if (Date.now() > deadline) throw new Error(`This was still false after 2 seconds: ${condition}`);
}
