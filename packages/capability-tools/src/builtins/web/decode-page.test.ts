import { expect, it } from "vitest";
import { decodePage } from "./decode-page.ts";

const bytesOf = (text) => Buffer.from(text, "latin1");
const textOf = async (bytes, contentType) => (await decodePage(bytes, contentType)).text;
const cyrillic = bytesOf("\xc4\xe0");

it.each([
  ["undeclared UTF-8", Buffer.from("é日"), "text/html", "é日"],
  ["undeclared Windows-1252", bytesOf("\x93\xe9\x80\x94"), "text/html", "“é€”"],
  ["UTF-8 with a mark, whatever the header says", Buffer.from("\uFEFFé"), "text/plain; charset=latin1", "é"],
  ["UTF-16BE with a mark", Buffer.from("\uFEFFé日", "utf16le").swap16(), "application/json", "é日"],
  ["UTF-16 that only the header names", Buffer.from("é日", "utf16le"), "text/plain; charset=utf-16", "é日"],
  ["the ASCII of ISO-2022-KR", Buffer.from("Hello"), "text/plain; charset=iso-2022-kr", "Hello"],
  ["the ASCII of HZ", Buffer.from("<meta charset=hz-gb-2312>Hi"), "text/html", "<meta charset=hz-gb-2312>Hi"],
  ["undeclared UTF-8 far from the start", Buffer.from("é".padStart(300_000)), "text/plain", "é".padStart(300_000)],
  ["UTF-8 that starts as an image does", Buffer.from("BMW café"), "text/plain", "BMW café"],
  ["Windows-1252 with colour codes", bytesOf("\x1b[32mcaf\xe9\x1b[0m"), "text/plain", "\x1b[32mcafé\x1b[0m"],
  ["UTF-8 with a damaged byte", bytesOf("\xc3\xa9\xff"), "text/plain; charset=utf-8", "é\uFFFD"],
])("reads %s", async (_, bytes, contentType, text) => expect(await textOf(bytes, contentType)).toBe(text));

it.each([
  ['<meta http-equiv="Content-Type" content="text/html; charset=windows-1251">', "text/html"],
  [`<title>${"x".repeat(3_000)}</title><META CHARSET=windows-1251>`, "text/html"],
  ['<!-- <meta charset="koi8-r"> --><meta charset="windows-1251">', "text/html"],
  ['<meta charset="koi8-r">', "text/html; charset=windows-1251"],
  ['<meta content="text/html; charset=windows-1251">', "text/html"],
  ['<?xml version="1.0" encoding="windows-1251"?>', "application/rss+xml"],
  ['\r\n<?xml version="1.0" encoding="windows-1251"?>', "text/xml"],
])("finds the declared encoding (%#)", async (start, contentType) => {
  expect(await textOf(Buffer.concat([bytesOf(start), cyrillic]), contentType)).toMatch(/>Да$/);
});

it.each([
  ['<meta charset="koi8-r">é', "text/plain"],
  ['<meta charset="utf-16">é', "text/html"],
  ['<meta charset="nonsense">é', "text/html"],
])("is not misled by %s in %s", async (text, contentType) => {
  expect(await textOf(Buffer.from(text), contentType)).toBe(text);
});
