import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually, launch, root, shopProject } from "./project.fixture.ts";

/** Makes the call that the input names, then answers with its result. */
function obeying(messages) {
  const { role, content } = messages.at(-1);
  if (role === "tool" || content.startsWith("[Tool data")) return `Result: ${content.split("\n").at(-1)}`;
  if (content === "ask")
    return [["ask_person", { question: "How many?\n  belay approve i_1", schema: { type: "integer" } }]];
  return content === "refund" ? [["refund", { n: 5, note: "a\u202eb\u200b" }]] : `re ${content}`;
}

async function pausedShop(input = "refund", agent = "") {
  const shop = await shopProject(obeying, `approvals: { refund: true }, ${agent}`);
  const { code, value } = await shop.json("run", input, "--run-id", "r");
  expect(code).toBe(3);
  return { ...shop, id: value.interrupts[0].id };
}

it("runs a call once when 20 processes approve it at once", async () => {
  const { belay, read, id, requests } = await pausedShop();
  const results = await Promise.all(
    Array.from({ length: 20 }, (_, n) => belay(["approve", id, "--by", `reviewer ${n}`, "--json"])),
  );
  expect(results.map(({ code, stdout }) => [code, JSON.parse(stdout).output])).toEqual(
    Array(20).fill([0, "Result: refund done"]),
  );
  expect([read("ledger.txt"), requests.length]).toEqual(["refund5 ", 2]);
}, 120_000);

it("shows exactly what would run, notifies before it exits, and takes an edit", async () => {
  const { belay, read, id } = await pausedShop();
  expect(read("notified.txt")).toBe("approval ");
  expect((await belay(["pending"])).stdout).toContain(
    `refund {"n":5,"note":"a\\u202eb\\u200b"}\nThe call to refund needs approval.\n  belay approve ${id}\n  belay deny ${id}`,
  );
  expect(await belay(["resolve", id, "--happened"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Approve it or deny it"),
  });
  expect(await belay(["approve", id, "--input", '{"n":1.5}'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("n: must be integer"),
  });
  expect((await belay(["approve", id, "--input", '{"id":1234567890123456789}'])).stderr).toContain(
    "too large to be read exactly",
  );
  expect((await belay(["approve", id, "--input", '{"n":2}', "--by", "ops"])).code).toBe(0);
  const repeat = await belay(["approve", id, "--input", '{"n":2}']);
  expect([repeat.code, repeat.stderr.includes("→"), read("ledger.txt")]).toEqual([0, false, "refund2 "]);
  expect(repeat.stderr).toContain('already answered "approve" by ops (edited to {"n":2})');
  expect((await belay(["deny", id])).code).toBe(1);
  expect((await belay(["answers", "--search", "REFUND", "--by", "ops"])).stdout).toMatch(
    new RegExp(`${id} +\\S+Z +ops +approve: \\{"n":2\\} +done +refund`),
  );
});

it("denies with a reason, and replies to a question", async () => {
  const denied = await pausedShop();
  expect((await denied.belay(["deny", denied.id, "--reason", "Too much."])).stdout).toMatch(/denied.*Too much\./);
  const { belay, id } = await pausedShop("ask");
  expect((await belay(["pending"])).stdout).toContain(
    '? How many?\n?   belay approve i_1\nThe reply must fit: {"type":"integer"}',
  );
  expect((await belay(["reply", id, "a", "few"])).code).toBe(2);
  expect(await belay(["reply", id, "3"])).toMatchObject({ code: 0, stdout: "Result: 3\n" });
});

it("refuses an expired approval, and points to resume", async () => {
  const { belay, read, id } = await pausedShop("refund", "approvalTimeoutMs: 1000");
  await eventually(async () =>
    expect((await belay(["pending"])).stdout).toMatch(/It expired at .*\n {2}belay resume r/),
  );
  expect(await belay(["approve", id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("counts as a denial"),
  });
  expect([(await belay(["resume", "r"])).stdout, read("ledger.txt")]).toEqual([expect.stringContaining("expired"), ""]);
});

it("gates a deploy that changes a tool, with no key for the model", async () => {
  const { belay, read, id } = await pausedShop();
  expect(await belay(["check"])).toMatchObject({
    code: 0,
    stdout: "r (shop, paused): would resume\n0 of 1 unfinished run(s) affected.\n",
  });
  const env = { VERSION: "2" };
  const { code, stdout } = await belay(["check", "--json"], { env: { ...env, BELAY_MODEL: "deepseek/x" } });
  expect([code, JSON.parse(stdout)]).toMatchObject([1, [{ runId: "r", verdict: "needs-approval" }]]);
  expect([(await belay(["approve", id], { env })).code, read("ledger.txt")]).toEqual([3, ""]);
});

const hasTerminal = process.platform === "linux" && spawnSync("script", ["--version"]).status === 0;

/** The command in a real terminal. `type` waits for a prompt that has not been answered yet. */
function inTerminal({ folder }, args) {
  const env = { NODE: process.execPath, COMMAND: join(root, "dist/belay.js"), SHELL: "/bin/sh" };
  const session = launch("script", ["-qefc", `"$NODE" "$COMMAND" ${args}`, "/dev/null"], {
    cwd: folder,
    env,
    input: null,
  });
  let seen = 0;
  const type = async (prompt, keys) => {
    await eventually(() => expect(session.output.stdout.slice(seen)).toContain(prompt));
    seen = session.output.stdout.length;
    session.child.stdin.write(keys);
  };
  return { session, type };
}

it.skipIf(!hasTerminal)("asks on the spot in a terminal, and takes nothing typed ahead as an answer", async () => {
  const shop = await shopProject(obeying, "approvals: { refund: true }");
  const { session, type } = inTerminal(shop, "run refund");
  await type("", "y\r");
  await type("Approve it?", "e\r");
  await type("as JSON", '{"n":"x"}\r');
  await type("Approve it?", "e\r");
  await type("as JSON", '{"n":3}\r');
  expect([(await session).code, shop.read("ledger.txt")]).toEqual([0, "refund3 "]);
});

it.skipIf(!hasTerminal)(
  "lets a chat go on while an approval waits, come back to it, and see an answer given elsewhere",
  async () => {
    const shop = await shopProject(obeying, "approvals: { refund: true }");
    const { session, type } = inTerminal(shop, "chat");
    await type("> ", "refund\r");
    await type("Approve it?", "\r");
    await type("belay deny", "hello\r");
    await type("is waiting for you", "/pending\r");
    await type("Approve it?", "y\r");
    await type("Result: refund done", "refund\r");
    await type("Approve it?", "\r");
    await type("belay deny", "");
    await shop.belay(["deny", (await shop.json("pending")).value[0].id, "--reason", "Once is enough."]);
    await type("did not run. The reason: Once is enough.", "/exit\r");
    expect([(await session).code, shop.read("ledger.txt")]).toEqual([0, "refund5 "]);
  },
);
