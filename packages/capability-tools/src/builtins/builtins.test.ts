import { expect, it } from "vitest";
import { builtins } from "./builtins.ts";

const { calculator, fetchUrl, files, runCode, shell, webSearch } = builtins;

it("marks what is untrusted, and offers no writes when read-only", () => {
  const marks = (tools) =>
    tools.map(({ name, effect, untrusted }) => `${name} ${effect}${untrusted ? " untrusted" : ""}`);
  expect(marks(files({ root: ".", readOnly: "true" }))).toEqual([
    "read_file read",
    "list_files read",
    "search_files read",
  ]);
  expect(marks([...files({ root: ".", untrusted: "true" }), fetchUrl(), webSearch({ backend: "brave" })])).toEqual([
    "read_file read untrusted",
    "list_files read untrusted",
    "search_files read untrusted",
    "write_file write",
    "edit_file write",
    "fetch_url read untrusted",
    "web_search read untrusted",
  ]);
});

it("has no schema bound too large for a llama.cpp grammar", () => {
  const tools = [calculator(), ...files({ root: "." }), fetchUrl(), webSearch({ backend: "brave" })];
  const bounds = JSON.stringify(tools.map(({ inputSchema }) => inputSchema)).matchAll(/"m(?:ax|in)\w+":-?(\d+)/g);
  expect(Math.max(...[...bounds].map(([, bound]) => Number(bound)))).toBeLessThan(2_000);
});

it.each([
  [() => calculator({ precision: 3 }), "builtins.calculator: it takes no options"],
  [() => builtins.board({ readOnly: true }), "builtins.board: it takes no options"],
  [() => files(), "builtins.files: root: this is missing"],
  [() => files({ root: ".", readonly: true }), 'Did you mean "readOnly"?'],
  [() => fetchUrl({ allow: ["http://a.test"] }), "allow[0]: give a host name"],
  [() => fetchUrl({ timeoutMs: 2 ** 31 }), "timeoutMs: this must be at most"],
  [() => webSearch({ backend: "searxng" }), "url: this is missing"],
  [() => webSearch({ backend: "searxng", url: "localhost:8080" }), "starts with http"],
  [() => webSearch({ backend: "brave", maxResults: 21 }), "at most 20"],
])("refuses bad options: %#", (make, message) => expect(make).toThrow(message));

it.each([
  [() => runCode({ timeoutMS: 1 }), 'builtins.runCode: there is no option "timeoutMS". Did you mean "timeoutMs"?'],
  [() => runCode({ memoryMb: 8 }), "memoryMb: this must be at least 16."],
  [() => runCode({ timeoutMs: 2 ** 31 }), "timeoutMs: this must be at most"],
  [() => shell(), "builtins.shell: root: this is missing."],
  [() => shell({ root: ".", sandbox: "no" }), "sandbox: this must be true or false"],
  [() => shell({ root: ".", sandbox: false, readOnly: true }), "Remove readOnly and mounts"],
  [() => shell({ root: ".", sandbox: "false", mounts: ["a"] }), "Remove readOnly and mounts"],
  [() => shell({ root: ".", env: { "A=B": "" } }), "env: use letters"],
  [() => shell({ root: ".", env: { A: "\0" } }), "env.A: this must not hold a NUL"],
])("refuses bad options for a sandbox (%#)", (make, message) => {
  expect(make).toThrow(expect.objectContaining({ code: "invalid_config", message: expect.stringContaining(message) }));
});
