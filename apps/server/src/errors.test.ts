import { BelayError } from "@agent/contracts";
import { expect, it } from "vitest";
import { refusalOf } from "./errors.ts";

function refuse(error) {
  const logged = [];
  const secrets = { scrub: (text) => text.replace("key-1234", "[redacted]") };
  return { ...refusalOf(error, { secrets, logger: { error: (fields) => logged.push(fields.error) } }), logged };
}

it("tells a client of its own mistake, without any secret", () => {
  expect(refuse(new BelayError("rate_limited", "Wait, key-1234.", { retryAfterMs: 1_200 }))).toEqual({
    status: 429,
    error: { code: "rate_limited", message: "Wait, [redacted]." },
    retryAfter: 2,
    logged: [],
  });
});

it.each([
  [new BelayError("store_unreachable", "Cannot reach db.internal."), 503, "store_unreachable"],
  [new BelayError("invalid_config", "Cannot reach db.internal."), 500, "invalid_config"],
  [new Error("Cannot reach db.internal."), 500, "internal"],
])("gives the cause of the server's own failure only to the log (%#)", (error, status, code) => {
  expect(refuse(error)).toMatchObject({
    status,
    error: { code, message: expect.not.stringContaining("db.internal") },
    logged: ["Cannot reach db.internal."],
  });
});
