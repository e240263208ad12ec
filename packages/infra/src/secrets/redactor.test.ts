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
  [{ "set-cookie": ["sid=1"] }, { "set-cookie": ["[redacted]"] }],
  [{ credentials: { pass: "x", isNew: true } }, { credentials: { pass: "[redacted]", isNew: true } }],
  ['{"secretAccessKey":"x","api_keys":["y"]}', '{"secretAccessKey":"[redacted]","api_keys":["[redacted]"]}'],
  ['{"card":4111111111111111,"at":1798236749000}', '{"card":"[card]","at":1798236749000}'],
  ['DB_PASSWORD=a1\nAPI_KEY="a b"\nPORT=80', "DB_PASSWORD=[redacted]\nAPI_KEY=[redacted]\nPORT=80"],
  ["url=https://x.test/?access_token=a1&n=2", "url=https://x.test/?access_token=[redacted]&n=2"],
  ["db:\r\n  password: a1\r\n  port: 80", "db:\r\n  password: [redacted]\r\n  port: 80"],
  ["Authorization: Basic YTpi\nCookie: a=1; b=2", "Authorization: Basic [redacted]\nCookie: [redacted]"],
  ['Got {"cookie":["a=1"],"credentials":{"pass":"x"}}', 'Got {"cookie":"[redacted]","credentials":"[redacted]"}'],
  ['connect(api_key="a1", port=80)', "connect(api_key=[redacted], port=80)"],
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

it("leaves prose about credentials, and a limit on tokens, as they are", () => {
  const text = "Password: never ask for it.\nCookie: one for each guest.\nIt reached its limit (tokens=100).";
  expect(redact(text)).toBe(text);
});
