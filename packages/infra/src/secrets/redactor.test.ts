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
  ["https://x.test/?to=name%40example.com&n=a%20b", "https://x.test/?to=[email]&n=a%20b"],
  ["/u/ana+shop%40example%2Ecom/orders", "/u/[email]/orders"],
  ["?to=n%C3%BA%C3%B1ez%40example.com%2Cb%40example.org", "?to=[email]%2C[email]"],
  ["?next=%2Fu%3Fto%3Dname%2540example.com", "?next=%2Fu%3Fto%3D[email]"],
  ["?q=100%-%E0%20name%40example.com", "?q=100%25-%EF%BF%BD%20[email]"],
  ["?tel=%2B44+20+7946+0958&or=(415)%20555-0132", "?tel=[phone]&or=[phone]"],
  ["?card=4111+1111+1111+1111&q=card%204111111111111111", "?card=[card]&q=card%20[card]"],
  ["?q=a%40example.com+4111+1111+1111+1111", "?q=[email]%20[card]"],
  ["?next=%2F%3Faccess_token%3Da1%26n%3D2", "?next=%2F%3Faccess_token%3D[redacted]%26n%3D2"],
  ["?s=%7B%22password%22%3A%22a1%22%7D", "?s=%7B%22password%22%3A%22[redacted]%22%7D"],
  ["?next=%2F%3Fq%3D4111%2B1111%2B1111%2B1111", "?next=%2F%3Fq%3D[card]"],
  ["?k=own%2Dsecret%2D77", "?k=[redacted]"],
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

it("leaves a harmless URL, a percentage and a sum as they are", () => {
  const text = "https://x.test/a%2fb%E0?q=desk+lamp%20%402x is 20%40 off, or 200+300+4000";
  expect(redact(text)).toBe(text);
});

it("keeps an encoded address where personal data is to be kept", () => {
  expect(redactor("credentials", knownSecrets([])).redact("?to=a%40example.com")).toBe("?to=a%40example.com");
});
