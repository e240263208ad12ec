import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { call, contextOf, refusal } from "../call.fixture.ts";
import { files as fileTools } from "./file-tools.ts";
import { tempFileOf } from "./write-atomically.ts";

/** The root is "work", beside "work-secret". */
async function setUp(files = {}) {
  const baseDir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "belay-files-")));
  onTestFinished(() => fs.rmSync(baseDir, { recursive: true }));
  const at = (path) => join(baseDir, "work", path);
  fs.mkdirSync(at("."));
  for (const [path, content] of Object.entries({ "../work-secret/key": "hidden", ...files })) {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), content);
  }
  const tools = Object.fromEntries(fileTools({ root: "work" }).map((tool) => [tool.name, tool]));
  await tools.read_file.load({ baseDir });
  const use = (name) => (input, signal?) => call(tools[name], input, signal);
  const [read, write, list, search] = ["read_file", "write_file", "list_files", "search_files"].map(use);
  const edit = (path, old_text, new_text) => use("edit_file")({ path, old_text, new_text });
  return { baseDir, at, tools, read, write, list, search, edit, text: (path) => fs.readFileSync(at(path), "utf8") };
}

const encodings = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a mark": (text) => Buffer.from(`\uFEFF${text}`),
  "UTF-16LE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "UTF-16LE with no mark": (text) => Buffer.from(text, "utf16le"),
};

describe("the root", () => {
  it("cannot be left by any tool", async () => {
    const { at, read, write, list, search, edit, text } = await setUp();
    fs.symlinkSync(at("../work-secret/key"), at("to-file"));
    fs.symlinkSync(at("../work-secret"), at("to-folder"));
    fs.symlinkSync(at("../work-secret/new"), at("dangling"));
    fs.symlinkSync("loop", at("loop"));
    const links = ["to-file", "to-folder", "to-folder/key", "to-folder/a/b", "dangling", "dangling/a", "loop"];
    for (const path of ["..", "../work-secret/key", "a/../../work-secret/new", at("../work-secret/key"), ...links]) {
      for (const tool of [read, list, write, search, () => edit(path, "hidden", "x")]) {
        const more = tool === write ? { content: "x" } : tool === search ? { query: "h" } : {};
        await expect(tool({ path, ...more }), path).rejects.toMatchObject(refusal("outside the root"));
      }
    }
    expect(await search({ query: "hidden" })).toBe("No match.");
    expect([fs.readdirSync(at("../work-secret")), text("../work-secret/key")]).toEqual([["key"], "hidden"]);
  });

  it("admits absolute paths and links that stay inside, and names that start with dots", async () => {
    const { at, read, write, text } = await setUp({ "a/..b": "one", "..c": "dots" });
    fs.symlinkSync("a/..b", at("link"));
    fs.symlinkSync(at("."), at("../alias"));
    for (const path of [at("a/..b"), at("../alias/a/..b"), "link"]) expect(await read({ path })).toBe("one");
    expect(await read({ path: "..c" })).toBe("dots");
    await write({ path: "link", content: "two" });
    expect([text("a/..b"), fs.lstatSync(at("link")).isSymbolicLink()]).toEqual(["two", true]);
  });

  it("must be a folder, and stays where it was first loaded", async () => {
    const { baseDir, tools } = await setUp({ "work/a": "" });
    const invalid = (message) => ({ code: "invalid_config", message: expect.stringContaining(message) });
    await expect(fileTools({ root: "no" })[0].load({ baseDir })).rejects.toMatchObject(invalid("does not exist"));
    await expect(fileTools({ root: "work/work/a" })[0].load({ baseDir })).rejects.toMatchObject(
      invalid("not a folder"),
    );
    await expect(tools.read_file.load({ baseDir: join(baseDir, "work") })).rejects.toMatchObject(invalid("in use"));
  });
});

describe("reading", () => {
  it.each(Object.keys(encodings))("reads, searches and edits %s, keeping it and its line endings", async (name) => {
    const { at, read, search, edit } = await setUp({ a: encodings[name]("one\r\ntwo é😀\r\nthree\r\nfour\n") });
    expect(await read({ path: "a" })).toBe("one\ntwo é😀\nthree\nfour\n");
    expect(await search({ query: "TWO É" })).toBe("a:2: two é😀");
    await edit("a", "😀\nthree", "$&\n3\n3");
    expect(fs.readFileSync(at("a"))).toEqual(encodings[name]("one\r\ntwo é$&\r\n3\r\n3\r\nfour\n"));
  });

  it("gives every line once, in pages", async () => {
    const lines = Array.from({ length: 5_000 }, (_, index) => `line ${index + 1}`);
    const { read } = await setUp({ a: lines.join("\n") });
    const pages = [];
    for (let offset = 1; offset; offset = Number(/offset (\d+)/.exec(pages.at(-1))?.[1])) {
      pages.push(await read({ path: "a", offset }));
    }
    expect(pages).toHaveLength(4);
    expect(pages.flatMap((page) => page.split("\n").slice(0, -1))).toEqual(lines);
    expect(await read({ path: "a", offset: 2, limit: 1 })).toBe("line 2\n[Lines 2 to 2 of 5000. Go on with offset 3.]");
    await expect(read({ path: "a", offset: 5_001 })).rejects.toMatchObject(refusal("only 5000"));
  });

  it("says why it cannot read something", async () => {
    const { at, read, search } = await setUp({ png: Buffer.from([0x89, 0x50, 0, 1]), huge: "", "d/a": "" });
    fs.truncateSync(at("huge"), 10_000_001);
    const reasons = {
      png: "binary",
      huge: "10 MB",
      d: "a folder",
      no: "not exist",
      "d/a/b": "a file where",
      "\0": "null",
    };
    for (const [path, why] of Object.entries(reasons)) await expect(read({ path })).rejects.toMatchObject(refusal(why));
    expect(await search({ query: "zz" })).toContain("Not searched: 2");
  });

  it.skipIf(process.platform === "win32")("does not wait on a pipe", async () => {
    const { at, read, write, list, search } = await setUp();
    execFileSync("mkfifo", [at("fifo")]);
    await expect(read({ path: "fifo" })).rejects.toMatchObject(refusal("pipe"));
    await expect(write({ path: "fifo", content: "x" })).rejects.toMatchObject(refusal("pipe"));
    expect([await list({}), await search({ query: "x" })]).toEqual(["fifo (not a regular file)", "No match."]);
  });

  it("lists a folder in pages, and ends a search of too many files", async () => {
    const many = Array.from({ length: 10_001 }, (_, index) => [`d/${10_000 + index}`, ""]);
    const { list, search } = await setUp({ a: "abc", ...Object.fromEntries(many) });
    expect(await list({})).toBe("a (3 bytes)\nd/");
    expect(await list({ path: "d" })).toMatch(
      /d\/10499 \(0 bytes\)\n\[There are 10001 entries. Go on with offset 501.]$/,
    );
    expect(await list({ path: "d", offset: 10_001 })).toBe("d/20000 (0 bytes)");
    expect(await search({ query: "zz" })).toContain("Stopped after 10000 files");
  });

  it("ends a search of too many bytes", async () => {
    const { at, search } = await setUp({ 0: Buffer.alloc(10_000_000, 0xfd) });
    for (let copy = 1; copy <= 20; copy++) fs.linkSync(at("0"), at(String(copy)));
    expect(await search({ query: "zz" })).toContain("Stopped after 200 MB");
  });

  it("searches for plain text, in names too, and bounds what it shows", async () => {
    const { search } = await setUp({
      "d/note": `${"a".repeat(5_000)}!\n(a+)+$`,
      many: "hit\n".repeat(101),
      "node_modules/x": "inner",
    });
    expect(await search({ query: "(a+)+$" })).toBe("d/note:2: (a+)+$");
    expect(await search({ query: "NOTE" })).toBe("d/note (the name matches)");
    expect(await search({ query: "!", path: "d/note" })).toBe(`d/note:1: …${"a".repeat(100)}!`);
    expect(await search({ query: "hit" })).toMatch(/many:100: hit\n\[Stopped at 100 matches/);
    expect(await search({ query: "inner" })).toBe("No match.");
    expect(await search({ query: "inner", path: "node_modules" })).toBe("node_modules/x:1: inner");
  });
});

describe("writing", () => {
  it("makes folders, keeps the mode, and never changes the old file in place", async () => {
    const { at, write, text } = await setUp({ run: "old" });
    fs.chmodSync(at("run"), 0o751);
    const mode = fs.statSync(at("run")).mode;
    fs.linkSync(at("run"), at("../before"));
    await write({ path: "run", content: "new" });
    expect(await write({ path: "a/b/c", content: "é" })).toBe("Wrote 2 bytes to a/b/c.");
    expect([text("run"), text("../before"), text("a/b/c")]).toEqual(["new", "old", "é"]);
    expect([fs.statSync(at("run")).mode, fs.readdirSync(at("."))]).toEqual([mode, ["a", "run"]]);
  });

  it("changes nothing when it refuses or is stopped", async () => {
    const { at, write, edit, text } = await setUp({ a: "aaa" });
    await expect(edit("a", "b", "c")).rejects.toMatchObject(refusal("not in the file"));
    await expect(edit("a", "aa", "c")).rejects.toMatchObject(refusal("more than once"));
    await expect(write({ path: "a", content: "x".repeat(10_000_001) })).rejects.toMatchObject(refusal("10 MB"));
    await expect(write({ path: ".", content: "x" })).rejects.toMatchObject(refusal("a folder"));
    await expect(write({ path: "a", content: "x" }, AbortSignal.abort())).rejects.toMatchObject({ name: "ToolError" });
    expect([text("a"), fs.readdirSync(at("."))]).toEqual(["aaa", ["a"]]);
  });

  it.skipIf(process.getuid?.() === 0)("leaves a read-only file alone", async () => {
    const { at, write } = await setUp({ a: "old" });
    fs.chmodSync(at("a"), 0o444);
    await expect(write({ path: "a", content: "x" })).rejects.toMatchObject(refusal("permissions"));
  });

  it("loses none of several edits made at once", async () => {
    const { edit, text } = await setUp({ a: "a b c" });
    await Promise.all([..."abc"].map((letter) => edit("a", letter, letter.toUpperCase())));
    expect(text("a")).toBe("A B C");
  });

  it("reconciles only on evidence", async () => {
    const { at, tools, write } = await setUp({ a: "one two" });
    const wrote = (content, path = "a") => tools.write_file.reconcile({ path, content }, contextOf());
    const edited = (old_text, new_text) => tools.edit_file.reconcile({ path: "a", old_text, new_text }, contextOf());
    for (const found of [wrote("one two"), edited("1", "one"), edited("one", "one two")]) {
      expect(await found).toEqual({ happened: true });
    }
    for (const found of [wrote("x"), wrote("x", "missing"), edited("one", "two"), edited("three", "")]) {
      expect(await found).toBeUndefined();
    }
    fs.writeFileSync(tempFileOf({ real: at("a") }, "key"), "half");
    expect(await wrote("x")).toEqual({ happened: false });
    await write({ path: "a", content: "x" });
    expect([await wrote("x"), fs.readdirSync(at("."))]).toEqual([{ happened: true }, ["a"]]);
  });
});

it("makes no file of a path that names a folder", async () => {
  const { at, write } = await setUp();
  await expect(write({ path: "notes/", content: "" })).rejects.toMatchObject(refusal("names a folder"));
  expect(fs.readdirSync(at("."))).toEqual([]);
});

it("does not let a pattern that finds nothing pass for an empty folder", async () => {
  const { search } = await setUp({ "a.txt": "" });
  expect(await search({ query: "*.txt" })).toContain("No match. The query is plain text");
});
