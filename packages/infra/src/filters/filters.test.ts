import { hash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { credentialShapes } from "./credential-shapes.ts";
import { personalDataFilter, personalDataKinds } from "./personal-data.ts";
import { wordList } from "./word-list.ts";

const personalData = personalDataFilter(personalDataKinds);
const run = (length) => "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7".repeat(4).slice(0, length);
const pem = (gap) =>
  ["-----BEGIN RSA PRIVATE KEY-----", run(64), run(64), "Zg==", "-----END RSA PRIVATE KEY-----"].join(gap);

const credentials = [
  `sk-proj-${run(20)}_${run(9)}`,
  `sk-ant-api03-${run(40)}`,
  `sk_live_${run(24)}`,
  `ghp_${run(36)}`,
  `AKIA${run(16).toUpperCase()}`,
  `AIza${run(35)}`,
  `xoxb-1234-5678-${run(24)}`,
  `eyJ${run(12)}.eyJ${run(30)}.${run(43)}`,
  pem("\n"),
  pem("\\n"),
  pem("\n> "),
  pem("\\r\\n"),
  pem('\\n"\n    "'),
  `glpat-${run(9)}_${run(10)}`,
  `sk-${"0f3a9c71".repeat(4)}`,
  "ASIAIOSFODNN7EXAMPLE",
  ...["\n", "\\n"].flatMap((gap) => [
    pem(gap).replace(gap, ["", "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,AB12", "", ""].join(gap)),
    pem(gap)
      .replaceAll("RSA PRIVATE KEY", "PGP PRIVATE KEY BLOCK")
      .replace(gap, gap + gap),
  ]),
];
const personal = {
  "ana.núñez+shop@mail.example.org": "[email]",
  "ana%2Bshop%40example.com": "[email]",
  [`${"a".repeat(64)}%40example.com`]: "[email]",
  "4111 1111 1111 1111": "[card]",
  "4111-1111-1111-1111": "[card]",
  "378282246310005": "[card]",
  "GB82 WEST 1234 5698 7654 32": "[iban]",
  DE89370400440532013000: "[iban]",
  "078-05-1120": "[ssn]",
  "+44 20 7946 0958": "[phone]",
  "(415) 555-0132": "[phone]",
  "1-415-555-0132": "[phone]",
  "4111\u202f1111\u202f1111\u202f1111": "[card]",
  "GB82\u00a0WEST\u00a01234\u00a05698\u00a07654\u00a032": "[iban]",
  "078\u201105\u20111120": "[ssn]",
  "+1\u202f415\u2011555\u20110132": "[phone]",
  "(415)\u00a0555\u20130132": "[phone]",
};
const ordinary = [
  "221B Baker Street, London NW1 6XE",
  "Order 112-7366106-4838654 and ORD-415-555-0132",
  "order 4111111111111112 of 2026-12-25 at 10:30, for $1,299.00",
  "SKU SK-2024-000123456789012345, tracking 1Z999AA10123456784",
  `a task-${run(30)} and the sk-learn-style-estimators-for-everyone`,
  "id 550e8400-e29b-41d4-a716-446655440000, commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
  "postgres://user:password@localhost/db, and Bearer tokens",
  "-----BEGIN CERTIFICATE----- is public",
  "orders sk-2024-000000000000000123 and sk-ABCDEFGH12345678-XL, ref_415-555-0132",
  "https://example.org/sk-internationalization-guide or sk-Internationalization-Guide",
  "ASIAPACIFICLOGISTICS shipped ASIA2024000000000017",
  "A key starts with -----BEGIN PRIVATE KEY-----, then: lines of base64.",
  "https://example.org/%40scope/pkg%401.2.3?off=50%25",
  "ASIA PACIFIC, 北京市朝阳区建国路88号 😀",
];

function streamed(filter, pieces) {
  const shown = [];
  const stream = filter.stream((text) => shown.push(text));
  for (const piece of pieces) stream.push(piece);
  stream.end();
  return shown;
}

describe("credential shapes", () => {
  it.each(credentials)("removes %s", (text) => {
    expect(credentialShapes.clean(`Use "${text}", then.`)).toBe('Use "[redacted]", then.');
  });

  it.each([...ordinary, ...Object.keys(personal)])("leaves %s", (text) => {
    expect(credentialShapes.clean(text)).toBe(text);
  });

  it("removes one in Markdown's emphasis", () => {
    expect(credentialShapes.clean(`_ghp_${run(36)}_ and __AKIAIOSFODNN7EXAMPLE__`)).toBe(
      "_[redacted]_ and __[redacted]__",
    );
  });

  it("misses no key that was drawn at random", () => {
    const drawn = fc.uint8Array({ minLength: 16, maxLength: 16 }).map((seed) => hash("sha256", seed, "buffer"));
    const property = fc.property(drawn, (bytes) => {
      const letters = bytes.toString("base64").replace(/\W/g, "");
      for (const key of [`sk-${bytes.toString("hex", 0, 16)}`, `sk_live_${letters.slice(0, 24)}`])
        expect(credentialShapes.clean(key)).toBe("[redacted]");
    });
    fc.assert(property, { seed: 6, numRuns: 5000 });
  });

  it("does not hold ordinary words back", () => {
    const words = ["Your ", "order ", "is ", "here", "."];
    expect(streamed(credentialShapes, words)).toEqual(words);
  });
});

describe("personal data", () => {
  it.each(Object.entries(personal))("replaces %s", (text, mark) => {
    expect(personalData.clean(`It is ${text}. 请联系${text}谢谢 ${text} EUR 12`)).toBe(
      `It is ${mark}. 请联系${mark}谢谢 ${mark} EUR 12`,
    );
  });

  it.each(ordinary)("leaves %s", (text) => {
    expect(personalData.clean(text)).toBe(text);
  });

  it("replaces a number in Markdown's emphasis", () => {
    expect(personalData.clean("_415-555-0132_ or __DE89370400440532013000__")).toBe("_[phone]_ or __[iban]__");
  });

  it("replaces only the kinds that were asked for", () => {
    expect(personalDataFilter(["ssn"]).clean("a@b.org 078-05-1120")).toBe("a@b.org [ssn]");
  });
});

it.each([
  ["credential shapes", credentialShapes],
  ["personal data", personalData],
])("gives the same for %s however the text is split", (_, filter) => {
  const piece = fc.constantFrom(
    ...credentials,
    ...Object.keys(personal),
    ...ordinary,
    ...' \n.-,"@7a(+_:'.split(""),
    "\\n",
  );
  const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });
  const property = fc.property(fc.array(piece, { maxLength: 6 }), sizes, (parts, lengths) => {
    const text = parts.join("");
    const pieces = [];
    for (let at = 0; at < text.length; at += pieces.at(-1).length)
      pieces.push(text.slice(at, at + lengths[pieces.length % lengths.length]));
    expect(streamed(filter, pieces).join("")).toBe(filter.clean(text));
  });
  fc.assert(property, { seed: 6, numRuns: 1500 });
});

describe("a word list", () => {
  const list = wordList(["heck", "top secret", "笨蛋", "c++"]);

  it("finds whole words and phrases in any case, and words of scripts without spaces", () => {
    const texts = ["What the HECK!", "top\n secret", "你是笨蛋吗", "in C++, yes", "check the hecks", "top secretary"];
    expect(texts.map((text) => list.find(text) !== undefined)).toEqual([true, true, true, true, false, false]);
  });

  it.each([
    ["don't buy", "don’t buy"],
    ["rip-off", "rip\u2011off"],
    ["café", "cafe\u0301"],
    ["cafe\u0301", "café"],
    ["top secret", `top\r\n\r\n${" ".repeat(40)}secret`],
    ["Betrug", "Be\u00adtrug"],
  ])("finds %j written as %j, and streams none of it", (word, written) => {
    const [own, start] = [wordList([word]), "Here is what they told me about it: "];
    expect(own.find(`${start}${written}.`)).toBe(written);
    expect(own.find(`${start}${written}s.`)).toBeUndefined();
    const shown = streamed(own, [...`${start}${written}, and that is all that they told me.`]).join("");
    expect(shown).toBe(start.slice(0, shown.length));
  });

  it("shows no part of one that is split across pieces, and all of a clean text", () => {
    expect(
      "This file, I am told, is ".startsWith(streamed(list, [..."This file, I am told, is top secret today"]).join("")),
    ).toBe(true);
    expect(streamed(list, [..."check the top secretary"]).join("")).toBe("check the top secretary");
  });
});
