import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { folderWith } from "../../folder.fixture.ts";
import { readDataset } from "./read-dataset.ts";

const read = (name, content, encoding) => readDataset(join(folderWith({ [name]: content }), name), encoding);
const facts = ({ tasks }) => tasks.map(({ input, called, maxSteps }) => [input, called, maxSteps]);
const wanted = [
  ["Where is it, café?", ["look", "track"], 3],
  ["Hi", undefined, undefined],
];
const csv = 'input,called,maxSteps\n"Where is it, café?","look, track",3\nHi,,\n';
const semicolons = "Input;Called;Max Steps\r\nWhere is it, café?;look, track;3\r\nHi;;\r\n";
const first = '{"input":"Where is it, café?","called":["look","track"],"max_steps":3}';

it.each([
  ["a.csv", csv, [2, 3]],
  ["a.CSV", `\ufeff${semicolons}`, [2, 3]],
  ["a.csv", `sep=;\nSupport tasks, December;;\n;;\n${semicolons.replace("Hi", ";;\n\nHi")}`, [5, 8]],
  ["a.txt", iconv.encode(semicolons.replaceAll(";", "\t"), "utf-16le", { addBOM: true }), [2, 3]],
  ["a.csv", iconv.encode(semicolons, "windows-1252"), [2, 3]],
  ["a.csv", csv.replaceAll("\n", "\r"), [2, 3]],
  ["a.csv", ' QUESTION | TOOLS | MAX_STEPS |\n Where is it, café? | ["look","track"] | 3 |\nHi', [2, 3]],
  ["a.jsonl", `\ufeff${first}\r\n\r\n{"Input":"Hi","called":null}`, [1, 3]],
  ["a.json", `[\n${first},\n{"input":"Hi"}\n]`, [2, 3]],
  ["a.yaml", "- input: Where is it, café?\n  called: [look, track]\n  maxSteps: 3\n\n- input: Hi\n", [1, 5]],
  ["a.yml", `tasks:\n  - ${first}\n  - input: Hi\n`, [2, 3]],
])("reads the same tasks from %s (%#), each with its line", async (name, content, lines) => {
  const dataset = await read(name, content);
  expect([facts(dataset), dataset.tasks.map(({ line }) => line)]).toEqual([wanted, lines]);
});

it("asks for the encoding that it cannot tell, and takes it", async () => {
  const bytes = iconv.encode("input\n订单在哪里, 谢谢\n", "gbk");
  await expect(read("a.csv", bytes)).rejects.toThrow("--encoding gbk");
  expect((await read("a.csv", bytes, "gbk")).tasks[0].input).toBe("订单在哪里, 谢谢");
});

it.each([
  [
    "a.csv",
    'input,maxSteps\n"two\nlines",1\nok,many\n,2\na,1,extra\n',
    [/line 4: maxSteps/, /line 5: it has no input/, /line 6: it has 3 cells/],
  ],
  ["a.csv", 'input,contains\nok,1\n"never closed,1\nmore,2\n', [/line 3: a quote is never closed/]],
  ["a.csv", "title\nwords\n", [/line 1: there is no header/]],
  ["a.csv", "input,arguments\nok,{oops\n", [/line 2: arguments: this is not valid JSON/]],
  ["a.jsonl", '{"input":"a"}\n{"input":\n[1]\n', [/line 2: it is not valid JSON/, /line 3: it is not an object/]],
  ["a.jsonl", '{"input":"a","contians":"x"}\n', [/line 1: there is no field "contians". Did you mean "contains"/]],
  ["a.jsonl", '{"input":"a","id":1}\n{"input":"b","id":1}\n', [/line 2: line 1 has the id "1" too/]],
  [
    "a.yaml",
    "- input: a\n- input: b\n  matches: (\n- input: c\n  schema: { type: wood }\n",
    [/line 2: matches/, /line 4: the schema is not valid/],
  ],
  ["a.yaml", "- input: a\n- input: b: c\n", [/line 2: /]],
  ["a.yaml", "- input: a\n  check: ./missing.ts\n", [/line 1: .*missing\.ts/]],
  ["a.csv", "input\n\n", [/has no tasks/]],
  ["a.xlsx", "PK\x03\x04", [/Save it as CSV/]],
])("reports every bad row of %s with its line (%#)", async (name, content, problems) => {
  const { message } = await read(name, content).catch((error) => error);
  expect(message.split("\n")).toEqual(problems.map((problem) => expect.stringMatching(problem)));
});

it("keeps a number's spelling in YAML, applies defaults, and warns of what it ignores", async () => {
  const { tasks, warnings } = await read(
    "a.yaml",
    "defaults: { scope: acme }\ntasks:\n- { input: 007, equals: 49.00, owner: x }\n- input: b\n",
  );
  expect(tasks[0]).toMatchObject({ input: "007", scope: "acme" });
  expect(tasks[0].evaluators[0]({ output: "49.00" }).pass).toBe(true);
  expect(warnings).toEqual([expect.stringContaining('"owner"'), expect.stringContaining("line 4")]);
});

it("reads a task's user as an id or as a whole user, and refuses a wrong one", async () => {
  const users = async (name, content) => (await read(name, content)).tasks.map(({ user }) => user);
  const both = [{ id: "007" }, { id: "bo", roles: ["staff"] }];
  expect(await users("a.yaml", "- { input: a, user: 007 }\n- { input: b, user: { id: bo, roles: [staff] } }")).toEqual(
    both,
  );
  expect(await users("a.csv", 'input,user\na,007\nb,"{""id"":""bo"",""roles"":[""staff""]}"\n')).toEqual(both);
  await expect(users("a.yaml", "- { input: a, user: { roles: [staff] } }")).rejects.toThrow(/user\.id/);
});

it("knows a task with no id by its input, wherever its row is", async () => {
  const ids = async (rows) => (await read("a.csv", `input\n${rows}`)).tasks.map(({ id }) => id);
  const [a, again] = await ids("a\na\n");
  expect([(await ids("b\na\n"))[1], again]).toEqual([a, `${a}-2`]);
});
