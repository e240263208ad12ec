import { expect, it } from "vitest";
import { retryAfterMs } from "./retry-after.ts";

const date = "Mon, 01 Jan 2001 00:00:00 GMT";

it.each([
  [{ "retry-after": "1.5" }, 1_500],
  [{ "retry-after": "Mon, 01 Jan 2001 00:00:30 GMT", date }, 30_000],
  [{ "retry-after": date }, 0],
  [{ "retry-after": "soon" }, undefined],
  [{}, undefined],
])("reads the wait in %j", (headers, wait) => {
  expect(retryAfterMs(headers)).toBe(wait);
});
