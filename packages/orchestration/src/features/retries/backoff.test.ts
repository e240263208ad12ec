import { expect, it } from "vitest";
import { retryDelay } from "./backoff.ts";

const policy = { attempts: 5, baseMs: 500, maxMs: 3000 };
const range = (failures, error = {}) =>
  [0, 1].map((random) => retryDelay({ class: "transient", ...error }, failures, policy, random));

it("doubles up to the cap, with jitter, until the attempts are spent", () => {
  expect([1, 2, 3, 4, 5].map((failures) => range(failures).join())).toEqual([
    "250,500",
    "500,1000",
    "1000,2000",
    "1500,3000",
    ",",
  ]);
});

it("never returns before the server's wait, and retries only transient errors", () => {
  expect(range(1, { retryAfterMs: 9000 })).toEqual([9000, 9250]);
  expect(range(1, { class: "correctable" })).toEqual([undefined, undefined]);
});
