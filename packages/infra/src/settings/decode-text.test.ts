import { expect, it } from "vitest";
import { decodeLegacyText, decodeText } from "./decode-text.ts";

it.each(["BMW support agent.", "MZ_KEY=abc\n", "ID3,input\n", "\u001b[32mPASS\u001b[0m", '<meta charset="gbk">é', ""])(
  "reads UTF-8 that could be taken for something else: %j",
  async (text) => {
    expect(await decodeText(Buffer.from(text))).toBe(text);
  },
);

it("reads a very short file in UTF-16 with no mark", async () => {
  expect(await decodeText(Buffer.from("A=b\n", "utf16le"))).toBe("A=b\n");
});

it.each(["501,91.26\n937,96.38\n", "id,ขอบคุณ,คำสั่งซื้ออยู่ที่ไหน\n", '{"id":1}\n'])(
  "reads UTF-16 with no mark in either byte order: %j",
  async (text) => {
    expect(await decodeText(Buffer.from(text, "utf16le"))).toBe(text);
    expect(await decodeText(Buffer.from(text, "utf16le").swap16())).toBe(text);
  },
);

it.each([
  ["UTF-8 with a stray zero byte", Buffer.from("KEY=créée\0 hier\nA=Merci, ça va\n")],
  ["names that zero bytes separate", Buffer.from("café.txt\0notes.md\0résumé.pdf\0a.md\0")],
  ["UTF-16 with half a character", Buffer.from("\uFEFFname: a\n", "utf16le").subarray(0, -1)],
  ["UTF-16 with half a surrogate pair", Buffer.from("\uFEFFname: \ud83e\n", "utf16le")],
  ["a damaged byte far from the start", Buffer.from(`${"a".repeat(300_000)}\xe9\n`, "latin1")],
])("refuses %s", async (_, bytes) => expect(await decodeText(bytes)).toBeUndefined());

it("takes bytes that end inside a character only as a prefix", async () => {
  const bytes = Buffer.from("café").subarray(0, -1);
  expect([await decodeText(bytes), await decodeText(bytes, { isPrefix: true })]).toEqual([undefined, "caf"]);
});

it.each([
  ["Windows-1252", "5 \x80, \x93caf\xe9\x94\r\n", undefined, "5 €, “café”\n"],
  ["a named encoding", "\xb6\xa9\xb5\xa5", "gbk", "订单"],
  ["nothing from another script with no name", "\xb6\xa9\xb5\xa5", undefined, undefined],
  ["nothing from katakana in Shift_JIS", "input\n\x83e\x83X\x83g\n", undefined, undefined],
  ["nothing from binary data", "\x89P\0\x01", undefined, undefined],
  ["nothing under an unknown name", "abc", "klingon", undefined],
])("reads %s", async (_, bytes, encoding, text) => {
  expect(await decodeLegacyText(Buffer.from(bytes, "latin1"), encoding)).toBe(text);
});
