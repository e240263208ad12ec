import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { scratch } from "../scratch.fixture.ts";
import { knownSecrets } from "../secrets/known-secrets.ts";
import { pinoLogger, safeLogger } from "./logger.ts";

it("writes redacted JSON lines at the chosen level", async () => {
  const destination = scratch("logs/belay.log");
  const { logger, close } = await pinoLogger({ level: "info", destination });
  const safe = safeLogger(logger, knownSecrets(["configured-1"]));
  safe.debug({}, "hidden");
  safe.info(
    {
      inputTokens: 5,
      input: { password: "hunter2", order: "A-1234567890123456789" },
      error: "Bearer abcdefgh1234 at postgres://app:pw@db/x with sk-abcdefghijklmnop1234",
    },
    "used configured-1",
  );
  close();
  expect(JSON.parse(readFileSync(destination, "utf8"))).toEqual({
    level: "info",
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    inputTokens: 5,
    input: { password: "[redacted]", order: "A-1234567890123456789" },
    error: "Bearer [redacted] at postgres://app:[redacted]@db/x with [redacted]",
    msg: "used [redacted]",
  });
});
