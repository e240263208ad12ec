/** The two functions that vitest, jest, mocha and `node:test` all have. */
export type TestRunner = {
  describe(name: string, body: () => void): unknown;
  it(name: string, body: () => Promise<void>): unknown;
};

/** Declares one test for each check. `runner` is undefined where `describe` and `it` are globals. */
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
