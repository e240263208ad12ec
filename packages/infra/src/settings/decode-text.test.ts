import { expect, it } from "vitest";
import { decodeLegacyText, decodeText } from "./decode-text.ts";

it.each(["BMW support agent.", "MZ_KEY=abc\n", "ID3,input\n", "\u001b[32mPASS\u001b[0m", '<meta charset="gbk">é', ""])(
  "reads UTF-8 that could be taken for something else: %j",
  (text) => {
    expect(decodeText(Buffer.from(text))).toBe(text);
  },
);

it("reads a very short file in UTF-16 with no mark", () => {
  expect(decodeText(Buffer.from("A=b\n", "utf16le"))).toBe("A=b\n");
});

it("takes bytes that end inside a character only as a prefix", () => {
  const bytes = Buffer.from("café").subarray(0, -1);
  expect([decodeText(bytes), decodeText(bytes, { isPrefix: true })]).toEqual([undefined, "caf"]);
});

it.each([
  ["Windows-1252", "5 \x80, \x93caf\xe9\x94\r\n", undefined, "5 €, “café”\n"],
  ["a named encoding", "\xb6\xa9\xb5\xa5", "gbk", "订单"],
  ["nothing from another script with no name", "\xb6\xa9\xb5\xa5", undefined, undefined],
  ["nothing from binary data", "\x89P\0\x01", undefined, undefined],
  ["nothing under an unknown name", "abc", "klingon", undefined],
])("reads %s", async (_, bytes, encoding, text) => {
  expect(await decodeLegacyText(Buffer.from(bytes, "latin1"), encoding)).toBe(text);
});
