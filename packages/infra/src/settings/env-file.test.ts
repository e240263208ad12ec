import { expect, it } from "vitest";
import { parseEnvFile } from "./env-file.ts";

it.each([
  ["A=b", "b"],
  ["  export A = b  # note", "b"],
  ["A=p#ss=1", "p#ss=1"],
  ["A= # empty", ""],
  ['A="two # words" # note', "two # words"],
  ["A='it \\n \"is\"'", 'it \\n "is"'],
  ['A="say \\"hi\\"\\nnow"', 'say "hi"\nnow'],
  ['A="first\n# second"', "first\n# second"],
  ['A="C:\\new\\reports"', "C:\\new\\reports"],
  ["A=“密钥”", "密钥"],
  ['$env:A="b"', "b"],
  ["# note\n\nA=old\nA=new", "new"],
])("reads %j", (text, value) => {
  expect(parseEnvFile(text, ".env")).toEqual({ A: value });
});

it.each(["sk-secret", 'A="sk-secret', 'A="sk-secret" more'])("refuses %j by its line, without showing it", (line) => {
  expect(() => parseEnvFile(`B=1\n${line}`, ".env")).toThrow(/^Line 2 of \.env (?!.*sk-secret)/);
});
