import { expect, it } from "vitest";
import { knownSecrets } from "./known-secrets.ts";
import { redactor } from "./redactor.ts";

const { redact, hasMarks } = redactor("credentials and personal data", knownSecrets(["own-secret-77"]));

it.each([
  ['{"password":"a b","n":1}', '{"password":"[redacted]","n":1}'],
  ['{"log":"{\\"apiKey\\":\\"x\\"}"}', '{"log":"{\\"apiKey\\":\\"[redacted]\\"}"}'],
  ['Tool data: {"token": "a\\"b", "n": 1}', 'Tool data: {"token": "[redacted]", "n": 1}'],
  ['{"n":1,"secret":"cut of', '{"n":1,"secret":"[redacted]"'],
  ['{"to":"line\\nbuyer@example.com"}', '{"to":"line\\n[email]"}'],
  ["it is own-secret-77", "it is [redacted]"],
  [
    { type: "image", mediaType: "image/png", data: "AAAA" },
    { type: "image", mediaType: "image/png", data: "[redacted]" },
  ],
])("redacts %j, and no more the second time", (given, clean) => {
  expect([redact(given), redact(clean), hasMarks(given), hasMarks(clean)]).toEqual([clean, clean, false, true]);
});

it("leaves a schema, and the layout of harmless JSON, as they are", () => {
  const value = { schema: { properties: { password: { type: "string" } } }, text: '{ "inputTokens": 1.50 }' };
  expect(redact(value)).toEqual(value);
});
