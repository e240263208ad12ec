import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually, listen, modelServer, project, shopProject } from "./project.fixture.ts";

/** Calls the tool that the input names, then answers with its result. As a judge, it likes only "look done". */
function obeying(messages) {
  const last = messages.at(-1);
  if (last.content.includes("The answer to judge"))
    return JSON.stringify(
      last.content.includes("look done") ? { problems: [], score: 10 } : { problems: ["Dull."], score: 1 },
    );
  const [name, n] = last.content.split(" ");
  return last.role === "tool" || !/^(look|refund)$/.test(name) ? last.content : [[name, n ? { n: Number(n) } : {}]];
}

async function shop(rows, reply = obeying, agent = "") {
  const made = await shopProject(reply, agent);
  const write = (name, text) => writeFileSync(join(made.folder, name), text);
  write("tasks.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
  return { ...made, write, evaluate: (...flags) => made.json("eval", "tasks.jsonl", ...flags) };
}

const problemsIn = ({ tasks }) => Object.fromEntries(tasks.map(({ id, trials }) => [id, trials[0].problems.join(" ")]));

it("makes every kind of check, and exits 1 unless enough pass", async () => {
  const kinds = {
    called: ["look", "refund"],
    notCalled: ["refund", "look"],
    arguments: [{ look: { n: 1 } }, { look: { n: 2 } }],
    maxSteps: [2, 1],
    contains: ["LOOK", "other"],
    schema: [{ type: "string" }, { type: "object" }],
    check: ["./checks.mjs#one", "./checks.mjs#two"],
    status: ["done", "paused"],
  };
  const rows = Object.entries(kinds).flatMap(([kind, values]) =>
    values.map((value, at) => ({ id: `${kind}${at}`, input: "look 1", [kind]: value })),
  );
  const { evaluate, write } = await shop([
    ...rows,
    { id: "judge0", input: "look", rubric: "Be bold." },
    { id: "judge1", input: "hi", rubric: "Be bold." },
  ]);
  write(
    "checks.mjs",
    `const made = (count) => ({ calls }) => ({ score: 1, pass: calls.length === count, problems: ["Count."] });
    export const [one, two] = [made(1), made(2)];`,
  );
  const { code, value } = await evaluate();
  expect([code, value.summary.passed, value.summary.trials]).toEqual([1, 9, 18]);
  expect(Object.entries(problemsIn(value)).filter(([, problem]) => problem)).toEqual([
    ["called1", "It must call refund."],
    ["notCalled1", 'It must not make the call look {"n":1}.'],
    ["arguments1", 'It must call look with {"n":2}, and called look {"n":1}.'],
    ["maxSteps1", "It took 2 steps, and may take at most 1."],
    ["contains1", 'It must contain "other".'],
    ["schema1", expect.stringContaining("does not fit the schema")],
    ["check1", "Count."],
    ["status1", "The run is done, and should be paused."],
    ["judge1", "Dull."],
  ]);
  expect((await evaluate("--min-rate", "0.5")).code).toBe(0);
});

it("mocks or refuses writes unless they are allowed, and keeps out of the real store", async () => {
  const { evaluate, read, json } = await shop([
    { input: "refund 1" },
    { input: "refund 2", mocks: { refund: "mocked" } },
    { input: "look" },
  ]);
  const outputs = async (...flags) => (await evaluate(...flags)).value.tasks.map(({ trials }) => trials[0].output);
  expect(await outputs()).toEqual(["Done.", "mocked", "look done"]);
  expect((await outputs("--writes", "refuse"))[0]).toContain("refund was refused");
  expect(read("ledger.txt")).toBe("look look ");
  expect(await outputs("--allow-writes", "refund", "--concurrency", "1")).toEqual([
    "refund done",
    "mocked",
    "look done",
  ]);
  expect([read("ledger.txt"), (await json("runs")).value]).toEqual(["look look refund1 look ", []]);
});

it("answers approvals as each task says, and notifies nobody", async () => {
  const rows = [
    { id: "yes", approve: true, equals: "Done." },
    { id: "no", approve: "no", contains: "denied" },
    { id: "waits", status: "paused" },
    { id: "unsaid" },
  ];
  const { evaluate, read } = await shop(
    rows.map((row) => ({ input: "refund", ...row })),
    obeying,
    "approvals: { refund: true }",
  );
  expect(problemsIn((await evaluate()).value)).toEqual({
    yes: "",
    no: "",
    waits: "",
    unsaid: expect.stringContaining("give the task approve"),
  });
  expect(read("notified.txt")).toBe("");
});

it("runs repeats at the same time, up to its limit", async () => {
  const waiting = [];
  const inThrees = () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) % 3 === 0) for (const one of waiting) one("ok");
    });
  const { belay } = await shop([{ input: "a" }, { input: "b" }], inThrees);
  const { code, stdout, stderr } = await belay(["eval", "tasks.jsonl", "--repeats", "3", "--concurrency", "3"]);
  expect([code, stdout, stderr]).toEqual([
    0,
    expect.stringContaining("6 of 6 passed: 100% (95% interval 34.2% to 100%)"),
    expect.stringContaining("6/6 runs"),
  ]);
});

it("goes on after SIGKILL, repeating no finished model call", async () => {
  const { belay, write, folder, read, requests } = await shop(
    ["one", "two", "look", "four"].map((input) => ({ input })),
  );
  const args = ["eval", "tasks.jsonl", "--concurrency", "1"];
  write("hang-look", "");
  const first = belay(args);
  await eventually(() => expect(read("ledger.txt")).toBe("look "));
  expect((await belay(args)).stderr).toContain(`Process ${first.child.pid} is running this evaluation`);
  first.child.kill("SIGKILL");
  await first;
  rmSync(join(folder, "hang-look"));
  expect(await belay(args)).toMatchObject({ code: 0, stderr: expect.stringContaining("Going on from") });
  expect(requests.map((messages) => messages.at(-1).content)).toEqual(["one", "two", "look", "look done", "four"]);
});

it("exits 1 on a regression from a saved baseline or from another config", async () => {
  const rows = [
    { input: "look", equals: "look done" },
    { input: "hi", equals: "never" },
  ];
  const { evaluate, write, read, belay } = await shop(rows);
  await evaluate("--out", "base.json");
  expect((await evaluate("--baseline", "base.json")).code).toBe(0);
  write("worse.mjs", read("belay.config.mjs").replace('name + " done"', '"nothing"'));
  for (const baseline of ["base.json", "belay.config.mjs"]) {
    const { code, stdout } = await belay(["eval", "tasks.jsonl", "--config", "worse.mjs", "--baseline", baseline]);
    expect([code, stdout]).toEqual([1, expect.stringContaining("Regression: from 50% to 0% on 2 shared tasks")]);
  }
});

it("flags a change in the version that the vendor reports", async () => {
  let model = "m-0601";
  const origin = await listen((_, response) =>
    response.end(
      `data: ${JSON.stringify({ model, choices: [{ delta: { content: "ok" }, finish_reason: "stop" }] })}\n\n`,
    ),
  );
  const { belay } = project({
    "belay.yaml": `agents: [{ name: a, model: { provider: openai-compatible, id: m, baseUrl: "${origin}/v1" } }]`,
    "t.csv": "input,equals\nhi,ok",
  });
  await Promise.all([belay(["eval", "t.csv"]), belay(["run", "hi"])]);
  model = "m-1201";
  expect((await belay(["eval", "t.csv"])).stdout).toContain("openai-compatible/m was m-0601, and is now m-1201");
  await belay(["run", "hi", "--run-id", "r"]);
  expect((await belay(["show", "r"])).stdout).toContain("! the model version has changed: it was m-0601");
});

it("writes reports in which text stays text", async () => {
  const input = '<script>alert(1)</script> & "]]>" \u001b[2J';
  const { belay, read } = await shop([{ id: "a<b", input, contains: "<i>", tags: "<u>" }, { input: "fine" }]);
  const { stdout } = await belay(["eval", "tasks.jsonl", "--junit", "out/r.xml", "--html", "out/r.html"]);
  expect(read("out/r.xml")).toMatch(
    /<testsuite name="tasks.jsonl"[^>]* tests="2" failures="1".*<failure message="It must contain &#34;&#60;i&#62;&#34;\.">/s,
  );
  expect(read("out/r.html").match(/<svg/g)).toHaveLength(4);
  for (const name of ["out/r.xml", "out/r.html"])
    expect(read(name)).not.toMatch(/<script|<i>|<u>|a<b|]]>|https?:|src=/);
  expect(stdout + read("out/r.xml")).not.toContain("\u001b");
});

it("runs nothing if a row is bad, and never writes over the data set", async () => {
  const { belay, requests } = await shop([{ input: "a" }, { input: "b", maxSteps: "few" }]);
  expect(await belay(["eval", "tasks.jsonl"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("tasks.jsonl, line 2: maxSteps"),
  });
  expect((await belay(["eval", "tasks.jsonl", "--out", "tasks.jsonl"])).stderr).toContain("would replace");
  expect(requests).toEqual([]);
});

it("writes a report over an earlier one of its kind, and runs nothing if it would replace another file", async () => {
  const { evaluate, read, write, requests } = await shop([{ input: "a" }]);
  const flags = ["--out", "r.json", "--junit", "r.xml", "--html", "r.html"];
  expect([(await evaluate(...flags)).code, (await evaluate(...flags)).code]).toEqual([0, 0]);
  const own = {
    out: '{"name":"shop"}',
    junit: '<?xml version="1.0"?>\n<testsuites name="vitest tests"/>',
    html: "<!doctype html>\n<title>Shop</title>",
  };
  for (const [flag, text] of Object.entries(own)) {
    write("own", text);
    expect([(await evaluate(`--${flag}`, "own")).value.error.code, read("own")]).toEqual(["exists", text]);
  }
  expect((await evaluate("--html", "r.json")).value.error.code).toBe("exists");
  expect((await evaluate("--out", "both", "--html", "./both")).value.error.message).toContain("a file of its own");
  expect(requests).toHaveLength(2);
});

/** Evaluates until the look tool hangs, then presses Ctrl-C. */
async function cutOff({ belay, write, read, folder }, ...flags) {
  write("hang-look", "");
  write("ledger.txt", "");
  const first = belay(["eval", "tasks.jsonl", "--concurrency", "1", ...flags]);
  await eventually(() => expect(read("ledger.txt")).toBe("look "));
  first.child.kill("SIGINT");
  await first;
  rmSync(join(folder, "hang-look"));
}

it.each(["words.mjs", "wanted.mjs"])("starts over after an edit to %s, which its code imports", async (edited) => {
  const made = await shop(
    [{ input: "hi", check: "./checks.mjs" }, { input: "look" }],
    obeying,
    'middleware: [{ onOutput: () => ({ type: "replace", value: word }) }]',
  );
  const { write, read, evaluate } = made;
  write("belay.config.mjs", `import { word } from "./words.mjs";\n${read("belay.config.mjs")}`);
  write(
    "checks.mjs",
    'import { word } from "./wanted.mjs"; export const same = ({ output }) => ({ score: 1, pass: output === word });',
  );
  for (const name of ["words.mjs", "wanted.mjs"])
    write(name, `export const word = "${name === edited ? "bad" : "good"}";`);
  await cutOff(made);
  write(edited, 'export const word = "good";');
  expect((await evaluate()).value.summary.passed).toBe(2);
});

/** A shop whose provider is down for the texts that `down.matches`. */
async function shakyShop(rows) {
  const down = { matches: /./ };
  const origin = await listen(async (request, response) => {
    let body = "";
    for await (const chunk of request) body += chunk;
    const { messages } = JSON.parse(body);
    if (down.matches?.test(messages.at(-1).content)) return response.writeHead(401).end("{}");
    const given = obeying(messages);
    const delta =
      typeof given === "string"
        ? { content: given }
        : { tool_calls: [{ index: 0, function: { name: given[0][0], arguments: "{}" } }] };
    return response.end(`data: ${JSON.stringify({ choices: [{ delta, finish_reason: "stop" }] })}\n\n`);
  });
  const made = await shop(rows);
  made.write(".env", `BELAY_MODEL=openai-compatible/m\nBELAY_BASE_URL=${origin}/v1\n`);
  return { ...made, down };
}

it("never takes an outage for a pass, or for no regression", async () => {
  const { evaluate, belay } = await shakyShop([{ input: "hi" }, { input: "ho", status: "failed" }]);
  const { code, value } = await evaluate("--out", "base.json");
  expect([code, value.summary.passed]).toEqual([1, 0]);
  expect(value.warnings).toContainEqual(expect.stringContaining("2 run(s) count as failed because a model"));
  for (const baseline of ["base.json", "belay.config.mjs"])
    expect(await belay(["eval", "tasks.jsonl", "--baseline", baseline])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/has no score.*refused the key/),
    });
});

it("tries again, when it goes on, the runs and verdicts that an outage failed", async () => {
  const made = await shakyShop([
    { input: "hi", equals: "hi" },
    { input: "say look done", rubric: "Be bold." },
    { input: "look" },
  ]);
  made.down.matches = /^hi$|The answer to judge/;
  await cutOff(made);
  made.down.matches = undefined;
  expect(await made.belay(["eval", "tasks.jsonl"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Going on from"),
  });
});

it("pays for no run again after a report could not be written, or a cut-off that came after its baseline", async () => {
  const made = await shop([{ input: "hi", equals: "hi" }]);
  const flags = ["--baseline", "belay.config.mjs", "--out"];
  expect((await made.belay(["eval", "tasks.jsonl", ...flags, "tasks.jsonl/r.json"])).stderr).toContain(
    "cannot be written",
  );
  expect([(await made.evaluate(...flags, "r.json")).code, made.requests.length]).toEqual([0, 2]);
  await made.evaluate(...flags, "r.json");
  expect(made.requests).toHaveLength(4);
});

it("has one judge for both sides of a comparison", async () => {
  const [own, other] = [await modelServer(obeying), await modelServer(obeying)];
  const config = ({ env }) =>
    `agents: [{ name: a, model: { provider: openai-compatible, id: m, baseUrl: "${env.BELAY_BASE_URL}" } }]`;
  const { belay } = project({ "belay.yaml": config(own), "old.yaml": config(other), "t.csv": "input,rubric\nhi,Bold" });
  await belay(["eval", "t.csv", "--baseline", "old.yaml"]);
  expect([own.requests.length, other.requests.length]).toEqual([3, 1]);
});

it("only peeks at a memory of the user's own", async () => {
  const { evaluate, write, read } = await shop([{ input: "hi" }], obeying, "memory: { recall: true }");
  const memory = `memory: { search: async (_, __, { peek }) => (appendFileSync("ledger.txt", "peek " + peek), []), store() {}, list() {}, remove() {}, forget() {} },`;
  write("belay.config.mjs", read("belay.config.mjs").replace("onInterrupt:", `${memory} onInterrupt:`));
  expect([(await evaluate()).code, read("ledger.txt")]).toEqual([0, "peek true"]);
});

it("warns of a mock that stands in for nothing", async () => {
  const { evaluate } = await shop(
    [{ input: "look", status: "done", mocks: { lok: "x", refund: "x", helper: "x" } }],
    (messages) => (messages.at(-1).content === "look" ? [["helper", { task: "hi" }]] : "ok"),
    'tools: [recorded("refund", "write"), agent({ name: "helper", description: "Helps.", model: "auto" }).asTool()]',
  );
  expect((await evaluate()).value.warnings.map((warning) => /mock of "(\w+)"/.exec(warning)?.[1])).toEqual([
    "lok",
    "helper",
  ]);
});

it("warns of an allowed write that names nothing, and not of an unlisted agent's tool", async () => {
  const { evaluate } = await shop(
    [{ input: "go" }],
    (messages) => ({ go: [["helper", { task: "send" }]], send: [["ship", {}]] })[messages.at(-1).content] ?? "ok",
    'tools: [recorded("refund", "write"), agent({ name: "helper", description: "Helps.", model: "auto", tools: [recorded("ship", "write")] }).asTool()]',
  );
  const { warnings } = (await evaluate("--allow-writes", "refnd,refund,ref*,ship,pay*,*")).value;
  expect(warnings.flatMap((warning) => /--allow-writes names "(.+?)"/.exec(warning)?.[1] ?? [])).toEqual([
    "refnd",
    "pay*",
  ]);
});
