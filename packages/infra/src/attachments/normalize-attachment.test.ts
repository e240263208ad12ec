import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { attachmentOrNote, normalizeAttachment } from "./normalize-attachment.ts";

/** Base64 of bytes, or of a string in which each character is one byte. */
const base64 = (bytes) => Buffer.from(bytes, "latin1").toString("base64");
const utf8 = (text) => Buffer.from(text).toString("base64");
const file = (mediaType, data, name) => ({ type: "file", mediaType, data, ...(name && { name }) });
const image = (mediaType, data) => ({ type: "image", mediaType, data });
const at = (url, mediaType = "", type = "file") => ({ type, mediaType, url });

/** Also checks that the result is its own normal form, since adapters normalise a stored part again. */
function normal(part) {
  const result = normalizeAttachment(part);
  expect(normalizeAttachment(result)).toStrictEqual(result);
  return result;
}
const refusal = (message) =>
  expect.objectContaining({ code: "invalid_input", message: expect.stringMatching(message) });

const jpeg = base64("\xff\xd8\xff\xe0\0\x10JFIF\0");
const pdf = base64("%PDF-1.4\n1 0 obj\n<< >>\nendobj\n%%EOF\n");
const zip = base64("PK\x03\x04\x14\0\0\0\x08\0\xa1\xb2");

describe("a data: URL", () => {
  it.each([
    "data:text/plain,two%20words",
    "data:,Zo%C3%ab",
    "data:,Zoë + 100% %zz, a?b c",
    "data:;charset=utf-8,a%0D%0Ab",
    "DATA:TEXT/PLAIN;CHARSET=UTF-8;BASE64,aGk=",
    "  data: text/plain ; base64 ,aG\r\n k=  ",
    'data:text/plain;name="a b.txt";base64,aGk%3D',
    "data:;base64,aGk",
    "data:text/plain;base64;x=y,aGk=",
    "data:text/plain;charset=US-ASCII,Zo%C3%AB",
    "data:text/plain,kept#fragment",
    "data:text/plain,",
    "data:nonsense,hi",
  ])("gives the bytes that fetch gives, as url or as data: %j", async (url) => {
    const expected = file("text/plain", base64(await (await fetch(url)).arrayBuffer()));
    expect([normal(at(url)), normal(file("", url))]).toStrictEqual([expected, expected]);
  });

  it("holds percent-encoded bytes that are not text", () => {
    expect(normal(at("data:,%FF%D8%ff%e0%00%10JFIF%00"))).toStrictEqual(image("image/jpeg", jpeg));
  });

  it.each([
    ["text/markdown", "application/octet-stream", "text/markdown"],
    ["application/octet-stream", "text/csv", "text/csv"],
    ["*/*", "text/csv", "text/csv"],
    ["text/csv", "text/plain", "text/csv"],
  ])("of a part labelled %s, with its own label %s, is %s", (label, own, type) => {
    expect(normal(at(`data:${own};base64,IyBIaQ==`, label))).toStrictEqual(file(type, "IyBIaQ=="));
  });
});

describe("a source", () => {
  it.each(["+/+/AAA=", "+/+/AAA", "-_-_AAA", "+/+/\r\nAAA=\n", " +/+/ AAA= "])("may be the base64 %j", (data) => {
    expect(normal(image("image/png", data))).toStrictEqual(image("image/png", "+/+/AAA="));
  });

  it.each([
    [file("text/plain", "Hello, world!"), /not base64/],
    [file("text/plain", "aGk=aGk="), /not base64/],
    [file("text/plain", "aGkha"), /not base64/],
    [file("image/png", "https://a.example/a.png"), /not base64.*or give a url/],
    [at("data:text/plain;base64,a*b"), /not base64/],
    [at("data:text/plain"), /no comma/],
    [at("./a.png"), /not a URL/],
    [at(""), /not a URL/],
    ...["blob:https://a.example/1", "FILE:///a.png", "ftp://a.example/a", "C:\\a.png", "content://media/1"].map(
      (url) => [at(url), /no vendor can fetch a \w+: URL. Send the file's bytes/],
    ),
  ])("is refused with the cure: %j", (part, message) => {
    expect(() => normalizeAttachment(part)).toThrow(refusal(message));
  });

  it.each([
    [at("https://a.example/a.PNG?as=b.gif#c", "image/*", "image"), "image", "image/png"],
    [at("https://a.example/a.webp", "", "image"), "image", "image/webp"],
    [at("https://a.example/photo", "image/*"), "image", "image/jpeg"],
    [at("https://a.example/photo.html", "image"), "image", "image/jpeg"],
    [at("https://a.example/a.constructor", "*/*", "image"), "image", "image/jpeg"],
    [at("https://a.example/a.png", "IMAGE/JPG"), "image", "image/jpeg"],
    [at("https://a.example/a.pdf", "", "image"), "file", "application/pdf"],
    [at("gs://bucket/my talk.mp4", "video/*"), "file", "video/mp4"],
    [at("s3://bucket/a", "application/*"), "file", "application/octet-stream"],
  ])("that is an address is kept, with a concrete type: %j", (part, type, mediaType) => {
    expect(normal(part)).toStrictEqual({ type, mediaType, url: part.url });
  });
});

describe("a text file", () => {
  const data = utf8("Zoë,5 €\r\n\u001b[1mbold\u001b[0m\r\n");

  it.each([
    ["n.md", "application/octet-stream", "text/markdown"],
    ["N.MD", "", "text/markdown"],
    ["a.csv", "application/vnd.ms-excel", "text/csv"],
    [undefined, "application/vnd.ms-excel", "text/plain"],
    ["a.json", "Application/JSON; charset=UTF-8", "application/json"],
    ["a.yml", "application/x-yaml", "application/yaml"],
    ["a.ts", "video/mp2t", "text/plain"],
    ["a.mts", "video/vnd.dlna.mpeg-tts", "text/plain"],
    ["go.mod", "audio/x-mod", "text/plain"],
    ["a.py", "text/x-python", "text/x-python"],
    ["a.sh", "application/x-sh", "text/plain"],
    ["a.svg", "image/svg+xml", "text/plain"],
    [undefined, "application/ld+json", "text/plain"],
    ["Dockerfile", "application/octet-stream", "text/plain"],
    [".env", "", "text/plain"],
    ["a.dat", "text/plain", "text/plain"],
  ])("named %s and labelled %j is %s, with the same bytes", (name, label, type) => {
    expect(normal(file(label, data, name))).toStrictEqual(file(type, data, name));
  });

  it("may be an SVG that was sent as an image, or have fields that control characters separate", () => {
    expect(normal(image("image/svg+xml", utf8("<svg/>")))).toStrictEqual(file("text/plain", utf8("<svg/>")));
    const table = file("text/plain", utf8("order\x01Oslo\x01shipped\n"));
    expect(normal(table)).toStrictEqual(table);
  });

  it.each([
    ["utf-8", "Zoë €", "", true],
    ["utf-16le", "Zoë €", "", true],
    ["utf-16be", "Zoë €", "", true],
    ["utf-8", "Zoë €", ";charset=windows-1252", true],
    ["utf-16be", "Zoë €", ";charset=utf-16", true],
    ["utf-16le", "Zoë €", ";charset=UTF-16LE", false],
    ["windows-1252", "“Zoë” €", "; charset=windows-1252", false],
    ["windows-1252", "“Zoë” €", '; header=present; Charset="ISO-8859-1"', false],
    ["windows-1251", "Привет", ";charset=cp1251", false],
    ["shift_jis", "注文", ";charset=Shift_JIS", false],
    ["gbk", "订单", ";charset=gb2312", false],
  ])("in %s becomes UTF-8: %s%s, with a byte-order mark: %s", (encoding, text, parameters, addBOM) => {
    const bytes = base64(iconv.encode(text, encoding, { addBOM }));
    const parts = [
      file(`text/csv${parameters}`, bytes, "a.csv"),
      file(`application/vnd.ms-excel${parameters}`, bytes, "a.csv"),
      { ...at(`data:${parameters};base64,${bytes}`, "text/csv"), name: "a.csv" },
    ];
    for (const part of parts) expect(normal(part)).toStrictEqual(file("text/csv", utf8(text), "a.csv"));
  });

  it.each([
    file("text/csv", "Wm/r"),
    file("application/vnd.ms-excel", "Wm/r", "a.csv"),
    file("", base64(iconv.encode("订单", "gbk")), "n.md"),
    file("application/json", base64('"\xe2\x82')),
    file("text/csv;charset=utf-8", "Wm/r"),
    file("text/csv;charset=us-ascii", "Wm/r"),
    file("text/csv;charset=klingon", "Wm/r"),
    file("text/csv", base64(iconv.encode("a,b", "utf-16le"))),
    file("text/csv", base64(iconv.encode("a,b", "utf-32le", { addBOM: true }))),
    file("application/vnd.ms-excel", base64(iconv.encode("a,b", "utf-32le", { addBOM: true })), "a.csv"),
    file("application/vnd.ms-excel", utf8("order,name\n1,Ann\0\n"), "a.csv"),
    at("data:,Zo%EB"),
  ])("is refused, and not garbled, if its encoding is unknown or wrong, or it holds a NUL: %j", (part) => {
    expect(() => normalizeAttachment(part)).toThrow(refusal(/Save it as UTF-8 text, or name its encoding/));
  });
});

describe("a binary file", () => {
  it.each([zip, "AAAA", "AQIDBA=="])("is refused if it is labelled as text: %s", (data) => {
    for (const label of ["text/plain", "text/plain;charset=latin1"])
      expect(() => normalizeAttachment(file(label, data, "a.txt"))).toThrow(
        refusal(/"a.txt".*real name and media type/),
      );
  });

  it.each([
    file("video/mp2t", base64("G@\0\x10\0\0\xb0\r\xff\xff"), "a.ts"),
    file("application/vnd.ms-excel", base64("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0"), "a.xls"),
    file("application/octet-stream", zip, "a.csv"),
    file("application/octet-stream", utf8("ascii"), "a.bin"),
    file("application/pdf", utf8("ascii")),
    file("audio/l16;rate=24000", "AAAA"),
    image("image/png", "AAAA"),
    image("image/png", utf8("ascii")),
  ])("of no known format stays under its label: %j", (part) => {
    expect(normal(part)).toStrictEqual(part);
  });

  it("stays a PDF though it is all ASCII, whatever it is called", () => {
    for (const label of ["text/plain", "application/pdf", "image/png", ""])
      expect(normal(file(label, pdf, "a.txt"))).toStrictEqual(file("application/pdf", pdf, "a.txt"));
    expect(normal(image("image/png", pdf))).toStrictEqual(file("application/pdf", pdf));
  });
});

describe("an image", () => {
  it.each([
    ["image/png", "\x89PNG\r\n\x1a\n"],
    ["image/jpeg", "\xff\xd8\xff\xdb"],
    ["image/gif", "GIF87a\x01\0"],
    ["image/gif", "GIF89a\x01\0"],
    ["image/webp", "RIFF\n\0\0\0WEBPVP8 "],
    ["image/heic", "\0\0\0\x18ftypheic\0\0\0\0mif1heic"],
    ["image/heif", "\0\0\0\x18ftypmif1\0\0\0\0mif1heic"],
    ["image/avif", "\0\0\0\x1cftypavif\0\0\0\0"],
    ["image/bmp", "BM:\0\0\0\0\0\0\x006\0"],
    ["image/tiff", "II*\0\x08\0"],
  ])("is %s if its bytes are, under any label", (type, bytes) => {
    const data = base64(bytes);
    for (const label of ["image/png", "image/jpg", "image/*", "text/plain", "application/pdf", ""])
      for (const part of [image(label, data), file(label, data, "a.png")])
        expect(normal(part)).toStrictEqual(image(type, data));
  });

  it.each([
    ["image/jpg", "image/jpeg"],
    [" IMAGE/PNG; charset=binary", "image/png"],
    ["image/x-png", "image/png"],
    ["image/*", "image/jpeg"],
  ])("of no known format has the label %j tidied", (label, type) => {
    expect(normal(file(label, "AAAA"))).toStrictEqual(image(type, "AAAA"));
  });
});

it("reads 20 MB of wrapped base64 without overflowing the stack", () => {
  const data = base64(Buffer.alloc(20_000_000, "a,b\n"));
  const url = `data:text/csv;base64,${data.replace(/.{76}/g, "$& ")}`;
  expect(normalizeAttachment(at(url)).data === data).toBe(true);
});

it("gives a note in the place of a part that cannot be refused", () => {
  expect(attachmentOrNote(image("image/png", jpeg))).toStrictEqual(image("image/jpeg", jpeg));
  expect(attachmentOrNote(file("text/csv", "Wm/r", "a.csv"))).toEqual({
    type: "text",
    text: expect.stringMatching(/^\[The file "a.csv" cannot be used: it cannot be read as UTF-8 text/),
  });
});

it.each(["%PDF-1.7 is the header.", "GIF89a is a format."])("sends a text file that begins %j as text", (text) => {
  expect(normal(file("text/markdown", utf8(text), "n.md"))).toEqual(file("text/markdown", utf8(text), "n.md"));
});

it("sends a PDF that is named as text as a PDF", () => {
  expect(normal(file("text/plain", pdf, "n.txt")).mediaType).toBe("application/pdf");
});

it("reads a Korean letter that only Windows has, or refuses it", () => {
  const part = attachmentOrNote(file("text/plain; charset=windows-949", base64("\x8c\x63\xb9\xe6")));
  expect(part.text ?? Buffer.from(part.data, "base64").toString()).toMatch(/^똠방$|cannot be read as windows-949/);
});
