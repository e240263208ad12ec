import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { modelServer, project, refunding, shopProject } from "./project.fixture.ts";

it("keeps standard output to one JSON value, and raises a limit on resume", async () => {
  const { belay, json } = await shopProject(refunding);
  const { code, stdout, stderr } = await belay(["run", "go", "--run-id", "r", "--limit", "steps=1", "--json"]);
  expect([code, JSON.parse(stdout).error.code]).toEqual([1, "budget_exceeded"]);
  expect(stderr).toMatch(/→ look \{\}\n[\s\S]*belay resume r --limit steps=2/);
  expect(await json("resume", "r", "--limit", "steps=3")).toEqual({
    code: 0,
    value: {
      runId: "r",
      session: expect.any(String),
      status: "done",
      output: "Result: refund done",
      usage: { modelCalls: 3, toolCalls: 2, inputTokens: 0, outputTokens: 0, costUsd: null },
      interrupts: [],
      actions: [{ callId: expect.any(String), tool: "refund", input: {}, status: "done" }],
    },
  });
  expect(await json("runs")).toMatchObject({ code: 0, value: [{ runId: "r", status: "done", agent: "shop" }] });
  expect((await json("runs", "--search", "zebra")).value).toEqual([]);
  expect((await json("runs", "--until", "1h")).value).toEqual([]);
  expect((await json("runs", "--since", "1h", "--search", "REFUND")).value).toHaveLength(1);
  expect(await json("cancel", "r")).toMatchObject({ code: 1, value: { status: "done" } });
});

it("reads its input from a pipe", async () => {
  const { belay } = await shopProject((messages) => `re ${messages[0].content}`);
  const input = Buffer.from("\uFEFF订单 7\r\n", "utf16le");
  expect(await belay(["run", "-"], { input })).toMatchObject({ code: 0, stdout: "re 订单 7\n" });
});

it("chats in one session until told to start afresh", async () => {
  const { belay } = await shopProject((messages) =>
    messages.at(-1).content === "look" ? [["look", {}]] : `${messages.length} message(s)`,
  );
  const { code, stdout, stderr } = await belay(["chat"], { input: "one\n\nlook\n/new\ntwo\n/exit\nunread\n" });
  expect([code, stdout.replace("a tool's own output\n", "")]).toEqual([
    0,
    "1 message(s)\n5 message(s)\n1 message(s)\n",
  ]);
  expect(stderr).toContain("← look: look done");
});

it("writes a project that runs, and overwrites nothing", async () => {
  const { belay, read } = project({ ".gitignore": "dist\r\n.env" });
  expect((await belay(["init"])).code).toBe(0);
  expect(read(".gitignore")).toBe("dist\r\n.env\r\n.belay/\r\n.env.*\r\nnode_modules/\r\n");
  const { env } = await modelServer((messages) =>
    messages.length > 2 ? messages.at(-1).content : [["lookup_order", { orderId: 7 }]],
  );
  const { code, stdout, stderr } = await belay(["run", "Where is order 7?", "--profile", "production"], { env });
  expect([code, stdout]).toEqual([0, "Order 7 is on its way and will arrive on Friday.\n"]);
  const logs = stderr
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
  const record = { level: "info", time: expect.any(String), layer: "capability", traceId: logs[0].traceId };
  expect(logs).toMatchObject(["model", "tool", "model"].map((component) => ({ ...record, component })));
  expect(await belay(["init"])).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing was written") });
});

it("creates no database just to read one, and needs no key for that", async () => {
  const { json, folder } = project({ "belay.yaml": "agents: [{ name: a, model: deepseek/x }]" });
  expect(await json("runs")).toEqual({ code: 0, value: [] });
  expect(existsSync(join(folder, ".belay"))).toBe(false);
});

it.each([
  [["run", "hi", "--config", "absent.yaml"], 2, /absent.yaml does not exist/],
  [["run", "hi", "--config", "bad.yaml"], 2, /no option "modle". Did you mean "model"/],
  [["run", "hi", "--model", "deepseek/x"], 2, /Set DEEPSEEK_API_KEY/],
  [["run", "hi", "--agent", "b"], 2, /no agent named "b". The agents are: a/],
  [["run", "hi", "--limit", "step=3"], 2, /Did you mean "steps"/],
  [["run", "hi", "--store", "sqlite:notes.txt"], 2, /notes.txt is not a Belay database/],
  [["run", " "], 2, /is empty/],
  [["resolve", "i"], 2, /--happened .* or --not-happened/],
  [["resolve", "i", "--happened"], 1, /no interrupt "i"/],
  [["resume", "r_none"], 1, /no run "r_none"/],
  [["frobnicate"], 2, /unknown command/],
])("answers %j with one message and exit code %i", async (args, code, message) => {
  const { belay, folder, read } = project({
    "belay.yaml": "agents: [{ name: a, model: local }]",
    "notes.txt": "my notes",
  });
  writeFileSync(join(folder, "bad.yaml"), "agents: [{ name: a, modle: local }]");
  const result = await belay(args);
  expect(result).toEqual({ code, stdout: "", stderr: expect.stringMatching(/^belay: .*\n$/) });
  expect(result.stderr).toMatch(message);
  expect(read("notes.txt")).toBe("my notes");
});
