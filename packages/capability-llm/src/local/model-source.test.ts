import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { modelSource } from "./model-source.ts";

it.each([
  ["~/my models/a.gguf", join(homedir(), "my models/a.gguf")],
  ["models/a.GGUF", resolve("models/a.GGUF")],
  ["./blob", resolve("blob")],
  ["/srv/模型 1", resolve("/srv/模型 1")],
])("reads %s as a file", (id, path) => {
  expect(modelSource(id)).toEqual({ type: "file", path });
});

it("reads a repository and its quantisation", () => {
  expect(modelSource("a/b-1.7B:Q8_0")).toEqual({ type: "hub", repos: [{ repo: "a/b-1.7B", quant: "Q8_0" }] });
});

it.each(["", "qwen", "a/..", "a/b/c", "a/b:"])("refuses %j and lists the forms", (id) => {
  expect(() => modelSource(id)).toThrow(/local\/default.*\.gguf/);
});
