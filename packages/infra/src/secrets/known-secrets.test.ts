import fc from "fast-check";
import { expect, it } from "vitest";
import { knownSecrets, secretsInEnv } from "./known-secrets.ts";

it("replaces a secret at any depth, in keys, and where JSON or a URL escaped it", () => {
  const secret = 'pa"ss/word-1';
  const secrets = knownSecrets([secret, "short", "anything"]);
  const value = {
    a: [`is ${secret}`],
    [secret]: JSON.stringify({ secret }),
    url: encodeURIComponent(secret),
    b: "short",
  };
  expect(secrets.foundIn(JSON.stringify({ arguments: JSON.stringify({ secret }) }))).toBe(true);
  expect(secrets.foundIn("anything short")).toBe(false);
  expect(secrets.scrub(value)).toEqual({
    a: ["is [redacted]"],
    "[redacted]": '{"secret":"[redacted]"}',
    url: "[redacted]",
    b: "short",
  });
});

it("scrubs a stream the same wherever it is split", () => {
  const secrets = knownSecrets(["abababab", "abababab-long", "sk-12345678"]);
  const text = fc.array(fc.constantFrom("ab", "a", "-long", "sk-1234", "5678", " ", "abababab"), { maxLength: 14 });
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 9 }), (words, size) => {
      const whole = words.join("");
      let out = "";
      const stream = secrets.stream((piece) => {
        out += piece;
      });
      for (let at = 0; at < whole.length; at += size) stream.push(whole.slice(at, at + size));
      stream.end();
      expect(out).toBe(secrets.scrub(whole));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it("takes credentials from the environment, but no ordinary word or path", () => {
  const env = {
    STRIPE_API_KEY: " sk_live_1234 ",
    DB_PASSWORD: "postgres",
    TOKEN_FILE: "/run/secrets/token-1",
    SORT_KEY: "created_at_2",
    GITHUB_TOKEN: "abcdefghijklmnopqrs",
  };
  expect(secretsInEnv(env)).toEqual(["sk_live_1234", "abcdefghijklmnopqrs"]);
});
