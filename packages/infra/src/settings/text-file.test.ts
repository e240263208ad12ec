import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { scratch } from "../scratch.fixture.ts";
import { readTextFile } from "./text-file.ts";

const text = "name: 客服一\nnote: café 🧗\n";
const utf16 = (value) => Buffer.from(value, "utf16le");

function read(bytes) {
  const file = scratch("my notes.txt");
  writeFileSync(file, bytes);
  return readTextFile(file, "config file");
}

it.each([
  ["UTF-8", text],
  ["a byte-order mark", `\uFEFF${text}`],
  ["CRLF", text.replaceAll("\n", "\r\n")],
  ["CR", text.replaceAll("\n", "\r")],
  ["UTF-16 LE", utf16(`\uFEFF${text}`)],
  ["UTF-16 BE", utf16(`\uFEFF${text}`).swap16()],
  ["UTF-16 LE with no mark", utf16(text)],
  ["UTF-16 BE with no mark", utf16(text).swap16()],
])("reads %s", (_, bytes) => {
  expect(read(bytes)).toBe(text);
});

it("refuses what it would have to guess at, and names the fix", () => {
  expect(() => read(Buffer.from("café au lait", "latin1"))).toThrow(/Save it as UTF-8/);
  expect(() => read("You are an agent.\0\nBe brief.")).toThrow(/Save it as UTF-8/);
  expect(() => read(Buffer.alloc(10_000_001, "a"))).toThrow(/larger than 10 MB/);
  expect(() => readTextFile(scratch("absent"), "config file")).toThrow(/config file .* does not exist/);
});
