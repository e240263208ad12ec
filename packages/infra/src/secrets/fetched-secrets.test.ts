import { expect, it } from "vitest";
import { FetchedSecrets } from "./fetched-secrets.ts";
import { knownSecrets } from "./known-secrets.ts";

const setUp = (room?) => {
  const fetched = new FetchedSecrets(room);
  return { fetched, secrets: fetched.besides(knownSecrets(["configured-key-1"])) };
};

it("redacts a credential in each form that a server may echo, and a header's token without its scheme", () => {
  const { fetched, secrets } = setUp();
  fetched.hold("acme", 'Bearer to"ken/12345\n');
  expect(secrets.scrub(['a to"ken/12345 b', "?k=to%22ken%2F12345", 'to\\"ken/12345', "configured-key-1"])).toEqual([
    "a [redacted] b",
    "?k=[redacted]",
    "[redacted]",
    "[redacted]",
  ]);
});

it("lets no scope make another's words secret, or uncover a configured secret", () => {
  const { fetched, secrets } = setUp();
  fetched.hold("acme", "refund_order");
  fetched.hold("acme", "configured");
  expect(["acme", "globex", undefined].map((scope) => secrets.within(scope).foundIn("refund_order"))).toEqual([
    true,
    false,
    false,
  ]);
  expect(secrets.foundIn("refund_order")).toBe(true);
  expect(secrets.within("acme").scrub("configured-key-1")).toBe("[redacted]");
});

it("forgets the longest unused when it has no room, but never one that is in use, or another scope's in a flood", () => {
  const { fetched, secrets } = setUp(10_000);
  fetched.hold("globex", "quiet-tenant")();
  fetched.hold("acme", "still-in-use");
  const tokens = Array.from({ length: 1_000 }, (_, n) => `token-${n}-of-many`);
  for (const token of tokens) for (const value of [token, "used-all-the-time"]) fetched.hold("acme", value)();
  expect(tokens.filter(secrets.foundIn)).toEqual(tokens.slice(-9));
  expect(secrets.scrub("still-in-use used-all-the-time quiet-tenant")).toBe("[redacted] [redacted] [redacted]");
  for (const token of tokens) fetched.hold(token, token)();
  expect(tokens.filter(secrets.foundIn)).toEqual(tokens.slice(-38));
});

it.each([127, 128, 129, 255, 256, 1_000])(
  "makes one mark of a credential of %i characters, also in a stream",
  (length) => {
    const { fetched, secrets } = setUp();
    const value = Array.from({ length }, (_, n) => n.toString(36))
      .join("")
      .slice(0, length);
    fetched.hold("acme", value);
    const pieces = [];
    const stream = secrets.stream((piece) => pieces.push(piece));
    for (const letter of `<${value}>`) stream.push(letter);
    expect([secrets.scrub(`<${value}>`), pieces.join("")]).toEqual(["<[redacted]>", "<[redacted]>"]);
  },
);

it("hides just what a plain search finds, however the secrets overlap and the text is cut", () => {
  let seed = 7;
  const below = (n) => {
    seed = (seed * 48271) % 2147483647;
    return seed % n;
  };
  const word = (length) => Array.from({ length }, () => "aab"[below(3)]).join("");
  for (let round = 0; round < 150; round++) {
    const { fetched, secrets } = setUp();
    let streamed = "";
    const stream = secrets.within("acme").stream((piece) => (streamed += piece));
    const values = Array.from({ length: 12 }, () => word(8 + below(5)));
    for (const value of values) fetched.hold("acme", value);
    const text = word(20) + values[0] + word(20);
    const isCovered = (at) =>
      values.some((one) => [...one].some((_, back) => back <= at && text.startsWith(one, at - back)));
    const clean = secrets.scrub(text);
    expect(clean.replaceAll("[redacted]", "")).toBe([...text].filter((_, at) => !isCovered(at)).join(""));
    for (let at = 0, step = 1 + below(9); at < text.length; at += step) stream.push(text.slice(at, at + step));
    stream.end();
    expect(streamed).toBe(clean);
  }
});
