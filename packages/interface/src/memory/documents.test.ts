import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, setUp } from "../harness.fixture.ts";
import { readDocuments } from "./documents.ts";

const page = `<!DOCTYPE html><html><head><style>p { color: red }</style><script>track("visit")</script></head>
<body><h1>Help</h1><h2>Returns</h2><p>Within <b>30</b> days &amp; free. <a href="more.html">More</a></p></body></html>`;

const names = (entries) => entries.map(({ path }) => basename(path));

it("reads a folder's text, Markdown and HTML, and says what else it holds", async () => {
  const folder = folderWith({ "a.md": "A", "b.HTML": page, "c.pdf": "%PDF-1.4", "d.csv": "x,y", ".env": "K=v" });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(folder, "gone"), join(folder, "z.md"), "junction");
  const { documents, skipped } = await readDocuments([folder]);
  expect(names(documents)).toEqual(["a.md", "b.HTML"]);
  expect(skipped.map(({ path, reason }) => `${basename(path)}: ${reason}`)).toEqual([
    ".env: It is hidden.",
    expect.stringMatching(/^c.pdf: .* Export it/),
    expect.stringMatching(/^d.csv: .* name it to store it/),
    "node_modules: It holds installed packages.",
    "z.md: It is a link to nothing.",
  ]);

  const withNamed = await readDocuments([folder, join(folder, "d.csv")]);
  expect(names(withNamed.documents)).toContain("d.csv");
  expect(names(withNamed.skipped)).not.toContain("d.csv");
});

it("follows the encoding that a page names", async () => {
  const path = join(folderWith({}), "old.htm");
  writeFileSync(path, Buffer.from('<meta charset="windows-1251"><p>\xe4\xe0</p>', "latin1"));
  expect((await readDocuments([path])).documents[0].text).toContain("<p>да</p>");
});

it.each([
  ["c.pdf", "%PDF-1.4", /Export it/],
  ["c.html", "\0\0\u0001", /is binary/],
])("refuses %s when it is named", async (name, text, message) => {
  await expect(readDocuments([join(folderWith({ [name]: text }), name)])).rejects.toThrow(message);
});

it.each([
  ["a page", page, "https://shop.example/help", ["Help > Returns\nWithin 30 days & free. More"]],
  ["a fragment", "<div>Open <i>daily</i><script>x()</script></div>", "hours.html", ["Open daily"]],
  [
    "a page that is already text",
    "Write to <me@shop.example>\nor call.",
    "a.html",
    ["Write to <me@shop.example>\nor call."],
  ],
  ["Markdown about HTML", "Use `<b>x</b>`.", "tags.md", ["Use `<b>x</b>`."]],
])("ingests %s as its text", async (_, document, source, chunks) => {
  const { runtime } = await setUp([]);
  expect((await runtime.memory().ingest(document, { source })).map(({ text }) => text)).toEqual(chunks);
});
